// Print the calls and member accesses that go/ast sees. See ../oracle.py.
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
)

func main() {
	out := json.NewEncoder(os.Stdout)
	for paths := bufio.NewScanner(os.Stdin); paths.Scan(); {
		path := paths.Text()
		facts, err := factsOf(path)
		if err != nil {
			fmt.Fprintf(os.Stderr, "%s: not valid, so left out\n", path)
		} else if err := out.Encode([]any{path, facts}); err != nil {
			panic(err)
		}
	}
}

func factsOf(path string) ([][]any, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	file, err := parser.ParseFile(token.NewFileSet(), path, data, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	facts := [][]any{}
	add := func(kind string, nodes ...ast.Expr) []any {
		fact := []any{kind}
		for _, node := range nodes {
			fact = append(fact, node.Pos()-file.FileStart, node.End()-file.FileStart)
		}
		facts = append(facts, fact)
		return fact
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			fact := add("call", append([]ast.Expr{node, node.Fun}, node.Args...)...)
			if node.Ellipsis.IsValid() {
				// The dots are a part of the last argument.
				fact[len(fact)-1] = node.Ellipsis + 3 - file.FileStart
			}
		case *ast.SelectorExpr:
			add("member", node, node.X, node.Sel)
		}
		return true
	})
	return facts, nil
}
