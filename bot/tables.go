package bot

import (
	"cmp"
	"regexp"
	"strings"
)

// Discord does not draw Markdown's tables. A list suits narrow screens, and unlike a code
// block it keeps the cells' spoilers and links.

const cellSeparator = " · "

var (
	// tableRule matches the line beneath a table's header.
	tableRule = regexp.MustCompile(`^\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*$`)
	// tableCell matches a cell and the bar after it. Bars in code, escaped bars and a spoiler's
	// bars belong to the cell.
	tableCell = regexp.MustCompile("((?:`[^`]*`|\\\\.|\\|\\||[^|])+)\\|?")
	lineBreak = regexp.MustCompile(`(?i)<br ?/?>`)
)

// tablesAsLists writes each table as a line of headings, and an item for each row.
func tablesAsLists(text string) string {
	var written []string
	inTable := false
	previous := ""
	for line := range strings.SplitSeq(text, "\n") {
		switch {
		case inTable && strings.Contains(line, "|"):
			written = append(written, "- "+joinCells(line))
		case strings.Contains(previous, "|") && tableRule.MatchString(line):
			inTable = true
			written[len(written)-1] = "**" + strings.ReplaceAll(joinCells(previous), "**", "") + "**"
		default:
			inTable = false
			written = append(written, line)
		}
		previous = line
	}
	return strings.Join(written, "\n")
}

func joinCells(row string) string {
	row = strings.TrimSpace(row)
	if bars := len(row) - len(strings.TrimLeft(row, "|")); bars%2 == 1 { // A pair opens a spoiler.
		row = row[1:]
	}
	var cells []string
	for _, match := range tableCell.FindAllStringSubmatch(row, -1) {
		cells = append(cells, cmp.Or(strings.TrimSpace(lineBreak.ReplaceAllString(match[1], " ")), "–"))
	}
	return strings.Join(cells, cellSeparator)
}
