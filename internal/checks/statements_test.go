package checks

import (
	"go/ast"
	"go/token"
	"slices"
	"testing"

	"omen/internal/testkit"
)

// An if or a switch may begin with a statement only to assign a variable that it tests.
// Any other statement there is a second step, which a reader easily misses.
func TestInitStatementsServeTheirConditions(t *testing.T) {
	for _, file := range moduleSource(t) {
		for _, position := range unrelatedInits(file) {
			t.Errorf("%s: this statement assigns no variable that the condition tests; give it a line of its own", position)
		}
	}
}

func unrelatedInits(file sourceFile) []token.Position {
	var found []token.Position
	for node := range ast.Preorder(file.syntax) {
		init, conditions := headerOf(node)
		if init != nil && !assignsTestedVariable(init, conditions) {
			found = append(found, file.positions.Position(init.Pos()))
		}
	}
	return found
}

// headerOf returns the init statement of an if or a switch, and what that if or switch tests.
func headerOf(node ast.Node) (init ast.Stmt, conditions []ast.Node) {
	switch node := node.(type) {
	case *ast.IfStmt:
		return node.Init, []ast.Node{node.Cond}
	case *ast.TypeSwitchStmt:
		if assignment, declares := node.Assign.(*ast.AssignStmt); declares {
			return node.Init, []ast.Node{assignment.Rhs[0]}
		}
		return node.Init, []ast.Node{node.Assign}
	case *ast.SwitchStmt:
		if node.Tag != nil {
			return node.Init, []ast.Node{node.Tag}
		}
		for _, clause := range node.Body.List {
			for _, condition := range clause.(*ast.CaseClause).List {
				conditions = append(conditions, condition)
			}
		}
		return node.Init, conditions
	}
	return nil, nil
}

func assignsTestedVariable(init ast.Stmt, conditions []ast.Node) bool {
	assignment, isAssignment := init.(*ast.AssignStmt)
	if !isAssignment || assignment.Tok != token.DEFINE && assignment.Tok != token.ASSIGN {
		return false
	}
	tested := variablesIn(conditions)
	return slices.ContainsFunc(assignment.Lhs, func(target ast.Expr) bool {
		variable, isPlain := target.(*ast.Ident)
		return isPlain && variable.Name != "_" && tested[variable.Name]
	})
}

// variablesIn returns the identifiers in the conditions, but not the b of a.b.
func variablesIn(conditions []ast.Node) map[string]bool {
	names := map[string]bool{}
	selected := map[*ast.Ident]bool{}
	for _, condition := range conditions {
		for node := range ast.Preorder(condition) {
			switch node := node.(type) {
			case *ast.SelectorExpr:
				selected[node.Sel] = true
			case *ast.Ident:
				if !selected[node] {
					names[node.Name] = true
				}
			}
		}
	}
	return names
}

func TestTheStatementCheckTellsRelatedFromUnrelated(t *testing.T) {
	for statement, faults := range map[string]int{
		"if ok {}":                          0,
		"if err := f(); err != nil {}":      0,
		"if err = f(); err != nil {}":       0,
		"if v, ok := m[k]; ok {}":           0,
		"if v := f(); g(v.field) {}":        0,
		"if t.n, err = f(); err != nil {}":  0,
		"switch v := f(); v.kind {}":        0,
		"switch v := f(); { case v > 0: }":  0,
		"switch v := f(); w := v.(type) {}": 0,
		"switch v := f(); v.(type) {}":      0,

		"if f(); ok {}":                      1,
		"if n++; n > 1 {}":                   1,
		"if n -= cost; n < 0 {}":             1,
		"if c <- 1; ok {}":                   1,
		"if a = b; ok {}":                    1,
		"if v := f(); ok { g(v) }":           1,
		"if t.err = f(); t.err != nil {}":    1,
		"if err := f(); t.err != nil {}":     1,
		"if m[k] = v; m[k] > 0 {}":           1,
		"if ok {} else if f(); ok {}":        1,
		"go func() { if f(); ok {} }()":      1,
		"switch f(); kind {}":                1,
		"switch v := f(); kind { case v: }":  1,
		"switch v := f(); { case ok: g(v) }": 1,
		"switch v := f(); v := w.(type) {}":  1,
	} {
		file := parseSource(t, "example.go", "package p; func _() { "+statement+" }")
		t.Run(statement, func(t *testing.T) { testkit.Equal(t, len(unrelatedInits(file)), faults) })
	}
}
