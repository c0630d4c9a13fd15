package bot

import (
	"cmp"
	"strings"

	"omen/internal/lazyregexp"
)

// Discord does not draw Markdown's tables. A list suits narrow screens, and unlike a code
// block it keeps the cells' spoilers and links.

const cellSeparator = " · "

var (
	// tableRule matches the line beneath a table's header.
	tableRule = lazyregexp.New(`^\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*$`)
	// tableCell matches a cell and the bar after it. Bars in code, escaped bars and a spoiler's
	// bars belong to the cell.
	tableCell = lazyregexp.New("((?:`[^`]*`|\\\\.|\\|\\||[^|])+)\\|?")
	// spacedSpoiler matches bars that open a spoiler, and cannot be meant as an empty cell.
	spacedSpoiler = lazyregexp.New(`\s\|\|[^\s|]`)
	lineBreak     = lazyregexp.New(`(?i)<br ?/?>`)
)

// tablesAsLists writes each table as a line of headings, and an item for each row.
func tablesAsLists(text string) string {
	var written []string
	columns := 0 // This is zero outside a table.
	previous := ""
	for line := range strings.SplitSeq(text, "\n") {
		row := strings.TrimPrefix(line, "> ")
		quote := line[:len(line)-len(row)]
		switch {
		case columns > 0 && tableRule.MatchString(row): // A rule between rows is left out.
		case columns > 0 && isRow(row, columns):
			written = append(written, quote+"- "+joinCells(cellsOf(row, columns)))
		case strings.Contains(previous, "|") && tableRule.MatchString(row):
			columns = len(cellsOf(row, 0))
			written[len(written)-1] = quote + "**" + strings.ReplaceAll(joinCells(cellsOf(previous, columns)), "**", "") + "**"
		default:
			columns = 0
			written = append(written, line)
		}
		previous = row
	}
	return strings.Join(written, "\n")
}

// isRow tells a row from a sentence whose only bars are a spoiler's.
func isRow(line string, columns int) bool {
	return strings.Contains(strings.ReplaceAll(line, spoilerMarker, ""), "|") || len(cellsOf(line, columns)) > 1
}

// cellsOf takes two bars for a spoiler's, unless an empty cell between them gives the row
// just the table's number of columns.
func cellsOf(row string, columns int) (cells []string) {
	row = strings.TrimSpace(row)
	pieces := strings.Split(row, "|")
	isWholeRow := len(pieces) == columns+2 && pieces[0] == "" && pieces[columns+1] == ""
	if isWholeRow && !spacedSpoiler.MatchString(row) {
		return pieces[1 : columns+1]
	}
	if bars := len(row) - len(strings.TrimLeft(row, "|")); bars%2 == 1 { // A pair opens a spoiler.
		row = row[1:]
	}
	for _, match := range tableCell.FindAllStringSubmatch(row, -1) {
		cells = append(cells, match[1])
	}
	return cells
}

func joinCells(cells []string) string {
	for i, cell := range cells {
		cells[i] = cmp.Or(strings.TrimSpace(lineBreak.ReplaceAllString(cell, " ")), "–")
	}
	return strings.Join(cells, cellSeparator)
}
