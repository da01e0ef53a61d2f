package promises

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubestatus/kubestatus/internal/lab"
	"github.com/kubestatus/kubestatus/internal/lab/labtest"
)

func TestGoAPI(t *testing.T) {
	var lines []string
	for _, folder := range []string{"constructs/kube", "constructs/dns", "constructs/firewall", "constructs/literal"} {
		paths, err := filepath.Glob(filepath.Join(lab.Root(), folder, "*.go"))
		labtest.Must(t, err)
		for _, path := range paths {
			if strings.HasSuffix(path, "_test.go") {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			labtest.Must(t, err)
			ast.FileExports(file)
			for _, declaration := range file.Decls {
				for _, line := range describe(declaration) {
					lines = append(lines, file.Name.Name+": "+line)
				}
			}
		}
	}
	labtest.Promised(t, "testdata/go-api.txt", lines)
}

func describe(declaration ast.Decl) []string {
	// A parameter's name is no part of the API.
	ast.Inspect(declaration, func(node ast.Node) bool {
		if function, ok := node.(*ast.FuncType); ok {
			function.Params, function.Results = unnamed(function.Params), unnamed(function.Results)
		}
		return true
	})
	if function, ok := declaration.(*ast.FuncDecl); ok {
		name := function.Name.Name
		if function.Recv != nil {
			name = types.ExprString(function.Recv.List[0].Type) + "." + name
		}
		if !ast.IsExported(strings.TrimPrefix(name, "*")) {
			return nil
		}
		return []string{name + " " + types.ExprString(function.Type)}
	}
	var lines []string
	for _, spec := range declaration.(*ast.GenDecl).Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			lines = append(lines, strings.Replace(fmt.Sprintf("%s %v = %s", spec.Names[0], spec.Type, types.ExprString(spec.Values[0])), " <nil>", "", 1))
		case *ast.TypeSpec:
			lines = append(lines, describeType(spec)...)
		}
	}
	return lines
}

// describeType gives each field of a struct a line, as adding one breaks nobody. Adding to an interface does.
func describeType(spec *ast.TypeSpec) []string {
	structure, ok := spec.Type.(*ast.StructType)
	if !ok {
		return []string{spec.Name.Name + " " + types.ExprString(spec.Type)}
	}
	lines := []string{spec.Name.Name + " struct"}
	for _, field := range structure.Fields.List {
		for _, name := range field.Names {
			lines = append(lines, fmt.Sprintf("%s.%s %s", spec.Name, name, types.ExprString(field.Type)))
		}
		if len(field.Names) == 0 {
			lines = append(lines, fmt.Sprintf("%s embeds %s", spec.Name, types.ExprString(field.Type)))
		}
	}
	return lines
}

func unnamed(list *ast.FieldList) *ast.FieldList {
	if list == nil {
		return nil
	}
	plain := &ast.FieldList{}
	for _, field := range list.List {
		for range max(len(field.Names), 1) {
			plain.List = append(plain.List, &ast.Field{Type: field.Type})
		}
	}
	return plain
}
