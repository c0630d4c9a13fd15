package checks

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// listAPI describes what other modules can use of the packages, in sorted lines of the
// form "subject: description". If only is not nil, it holds the top-level names to list.
//
// A type is called by its public name wherever it is declared, so moving it behind an
// alias changes no line. A type with no public name is listed too, as "hidden.Name",
// if the API hands it out.
func listAPI(packages []*types.Package, only map[string]bool) []string {
	var objects []types.Object
	for _, pkg := range packages {
		for _, name := range pkg.Scope().Names() {
			object := pkg.Scope().Lookup(name)
			if object.Exported() && (only == nil || only[fullName(object)]) {
				objects = append(objects, object)
			}
		}
	}
	l := &lister{typeNames: map[*types.TypeName]string{}}
	l.nameTypes(objects)
	for _, object := range objects {
		l.addObject(object)
	}
	slices.SortFunc(l.lines, func(a, b string) int { return strings.Compare(subjectOf(a), subjectOf(b)) })
	return l.lines
}

type lister struct {
	// typeNames has the name in the listing of each of the module's types met so far.
	typeNames map[*types.TypeName]string
	lines     []string
}

func fullName(object types.Object) string {
	if object.Pkg() == nil {
		return object.Name()
	}
	return object.Pkg().Path() + "." + object.Name()
}

func isInModule(object types.Object) bool {
	if object.Pkg() == nil {
		return false
	}
	root, _, _ := strings.Cut(object.Pkg().Path(), "/")
	return root == modulePath
}

// nameTypes gives each of the module's types the first public name that stands for it.
func (l *lister) nameTypes(objects []types.Object) {
	for _, object := range objects {
		_, isType := object.(*types.TypeName)
		named, isNamed := types.Unalias(object.Type()).(*types.Named)
		if isType && isNamed && isInModule(named.Obj()) && l.typeNames[named.Obj()] == "" {
			l.typeNames[named.Obj()] = fullName(object)
		}
	}
}

func (l *lister) add(subject, description string) {
	l.lines = append(l.lines, subject+": "+description)
}

func (l *lister) addObject(object types.Object) {
	name := fullName(object)
	switch object := object.(type) {
	case *types.Const:
		l.add(name, "const "+l.spell(object.Type())+" = "+object.Val().ExactString())
	case *types.Var:
		l.add(name, "var "+l.spell(object.Type()))
	case *types.Func:
		l.add(name, l.spell(object.Type()))
	case *types.TypeName:
		named, isNamed := types.Unalias(object.Type()).(*types.Named)
		if isNamed && l.typeNames[named.Obj()] == name {
			l.addType(name, named)
		} else {
			l.add(name, "alias of "+l.spell(object.Type()))
		}
	}
}

func (l *lister) addType(name string, named *types.Named) {
	declaration := "type" + l.spellTypeParams(named.TypeParams()) + " "
	if _, isStruct := named.Underlying().(*types.Struct); isStruct {
		l.add(name, declaration+"struct")
		l.addFields(name, named)
	} else if methods, isInterface := named.Underlying().(*types.Interface); isInterface && methods.IsMethodSet() {
		// Naming every method on one line makes an added method a change.
		l.add(name, declaration+"interface of "+strings.Join(methodNames(methods), ", "))
	} else {
		l.add(name, declaration+l.spell(named.Underlying()))
	}
	if types.Comparable(named) {
		l.add(name+" ==", "comparable")
	}
	l.addMethods(name+".", named)
	l.addMethods(name+" pointer.", types.NewPointer(named))
}

func methodNames(methods *types.Interface) []string {
	var names []string
	for method := range methods.Methods() {
		names = append(names, method.Name())
	}
	return names
}

func (l *lister) addMethods(prefix string, receiver types.Type) {
	for method := range types.NewMethodSet(receiver).Methods() {
		if method.Obj().Exported() {
			l.add(prefix+method.Obj().Name(), "method "+l.spell(method.Type()))
		}
	}
}

// addFields tells a struct's own fields from promoted ones, which a literal cannot set.
func (l *lister) addFields(name string, named *types.Named) {
	candidates := map[string]bool{}
	collectFieldNames(named, candidates, map[types.Type]bool{})
	for candidate := range candidates {
		object, path, _ := types.LookupFieldOrMethod(named, true, nil, candidate)
		field, isField := object.(*types.Var)
		if !isField {
			continue // The name is ambiguous, or a method hides it.
		}
		kind := "field "
		if len(path) > 1 {
			kind = "promoted field "
		}
		l.add(name+"."+candidate, kind+l.spell(field.Type()))
	}
}

// collectFieldNames finds the exported fields of a struct and of all that it embeds.
func collectFieldNames(typ types.Type, names map[string]bool, visited map[types.Type]bool) {
	if pointer, isPointer := typ.Underlying().(*types.Pointer); isPointer {
		typ = pointer.Elem()
	}
	fields, isStruct := typ.Underlying().(*types.Struct)
	if !isStruct || visited[fields] {
		return
	}
	visited[fields] = true
	for field := range fields.Fields() {
		if field.Exported() {
			names[field.Name()] = true
		}
		if field.Embedded() {
			collectFieldNames(field.Type(), names, visited)
		}
	}
}

// spell writes a type without what callers cannot see: aliases and the names of parameters.
func (l *lister) spell(typ types.Type) string {
	switch typ := types.Unalias(typ).(type) {
	case *types.Basic:
		return types.Typ[typ.Kind()].Name() // A byte is a uint8.
	case *types.Named:
		return l.spellNamed(typ)
	case *types.TypeParam:
		return fmt.Sprint("T", typ.Index())
	case *types.Pointer:
		return "*" + l.spell(typ.Elem())
	case *types.Slice:
		return "[]" + l.spell(typ.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", typ.Len(), l.spell(typ.Elem()))
	case *types.Map:
		return "map[" + l.spell(typ.Key()) + "]" + l.spell(typ.Elem())
	case *types.Chan:
		directions := map[types.ChanDir]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}
		return directions[typ.Dir()] + l.spell(typ.Elem())
	case *types.Signature:
		return l.spellSignature(typ)
	case *types.Struct:
		return l.spellStruct(typ)
	case *types.Interface:
		return l.spellInterface(typ)
	default:
		return typ.String()
	}
}

// spellNamed also lists a hidden type, the first time that it is met.
func (l *lister) spellNamed(named *types.Named) string {
	object := named.Obj()
	if isInModule(object) && l.typeNames[object] == "" {
		l.typeNames[object] = "hidden." + object.Name()
		l.addType(l.typeNames[object], named.Origin())
	}
	name, isListed := l.typeNames[object]
	if !isListed {
		name = fullName(object)
	}
	var arguments []string
	for argument := range named.TypeArgs().Types() {
		arguments = append(arguments, l.spell(argument))
	}
	return name + inBrackets(arguments)
}

func (l *lister) spellTypeParams(params *types.TypeParamList) string {
	var constraints []string
	for param := range params.TypeParams() {
		constraints = append(constraints, l.spell(param)+" "+l.spell(param.Constraint()))
	}
	return inBrackets(constraints)
}

func inBrackets(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func (l *lister) spellSignature(signature *types.Signature) string {
	params := l.spellEach(signature.Params())
	if signature.Variadic() {
		last := len(params) - 1
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	text := "func" + l.spellTypeParams(signature.TypeParams()) + "(" + strings.Join(params, ", ") + ")"
	if signature.Results().Len() == 0 {
		return text
	}
	return text + " (" + strings.Join(l.spellEach(signature.Results()), ", ") + ")"
}

func (l *lister) spellEach(tuple *types.Tuple) []string {
	var spelt []string
	for variable := range tuple.Variables() {
		spelt = append(spelt, l.spell(variable.Type()))
	}
	return spelt
}

// spellStruct includes the tags, as they are part of an unnamed struct's identity.
func (l *lister) spellStruct(typ *types.Struct) string {
	var fields []string
	for i := range typ.NumFields() {
		field := typ.Field(i)
		fields = append(fields, strings.TrimSpace(field.Name()+" "+l.spell(field.Type())+" "+typ.Tag(i)))
	}
	return "struct{" + strings.Join(fields, "; ") + "}"
}

func (l *lister) spellInterface(typ *types.Interface) string {
	if !typ.IsMethodSet() {
		return typ.String()
	}
	var methods []string
	for method := range typ.Methods() {
		methods = append(methods, method.Name()+" "+l.spell(method.Type()))
	}
	return "interface{" + strings.Join(methods, "; ") + "}"
}
