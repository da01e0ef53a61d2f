// Package tf spells values in Terraform's JSON syntax: our expressions, CDKTF's tokens, and users' text.
//
// A user's value and our own expression never share a string: the value goes into a local, and the expression names it.
package tf

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

// Expr is a Terraform expression of our own. Every other string is a user's text.
type Expr string

// Exprf formats an expression.
func Exprf(format string, args ...any) Expr { return Expr(fmt.Sprintf(format, args...)) }

// IsKnown is true or false even in a plan that does not know all of the value. modules/status/wait/main.tf explains how.
func IsKnown(value Expr) Expr {
	return Exprf(`((true ? 1 : {"" = ""}[substr(nonsensitive(sensitive(jsonencode(%s))), 0, 0)]) == "1")`, value)
}

// A token is CDKTF's stand-in for a string, list or map, or the text of its stand-in for a number.
var (
	tokenPattern = regexp.MustCompile(`[$#&]\{TfToken\[[a-zA-Z0-9:._-]+\]\}|-8\.1095622\d*e\+298`)
	beforeBrace  = regexp.MustCompile(`[$%]+\{`)
)

// HasToken reports whether any part of text is known only to Terraform.
func HasToken(text string) bool { return tokenPattern.MatchString(text) }

// IsNumberToken reports whether number is known only to Terraform.
func IsNumberToken(number float64) bool { return HasToken(strconv.FormatFloat(number, 'g', -1, 64)) }

// NumberText spells a number. A token becomes a string token, since CDKTF would read a digit or a hyphen beside a
// number token's own text as part of it.
func NumberText(number float64) string {
	if IsNumberToken(number) {
		return *cdktf.Token_AsString(number, nil)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// TokenOf returns a string token for an expression.
func TokenOf(expression Expr) string {
	return *cdktf.Token_AsString(cdktf.Token_AsAny(Encode(expression)), nil)
}

// ReplaceTokens replaces each token in text.
func ReplaceTokens(text string, replace func(token string) string) string {
	return tokenPattern.ReplaceAllStringFunc(text, replace)
}

// ResolveTokens replaces each token in text with its Terraform expression.
func ResolveTokens(scope constructs.Construct, text string) string {
	return ReplaceTokens(text, func(token string) string { return fmt.Sprint(Resolve(scope, token)) })
}

// Resolve replaces the tokens anywhere in a value.
func Resolve(scope constructs.Construct, value any) any {
	return cdktf.Tokenization_Resolve(value, &cdktf.ResolveOptions{Scope: scope, Resolver: cdktf.NewDefaultTokenResolver(cdktf.NewStringConcat())})
}

// mapText applies change to the text between tokens, and keeps the tokens.
func mapText(text string, change func(text string, beforeToken bool) string) string {
	var changed strings.Builder
	start := 0
	for _, token := range tokenPattern.FindAllStringIndex(text, -1) {
		changed.WriteString(change(text[start:token[0]], true) + text[token[0]:token[1]])
		start = token[1]
	}
	return changed.String() + change(text[start:], false)
}

// Lower puts text in lower case, and keeps its tokens.
func Lower(text string) string {
	return mapText(text, func(text string, _ bool) string { return strings.ToLower(text) })
}

// Escape keeps Terraform from reading ${ or %{ in text as a template. Its own $${ will not do, since a token may
// follow a $, so each run of $ and % before a brace or a token becomes a quoted string.
func Escape(text string) string {
	quoted := func(run string) string { return `${"` + run + `"}` }
	text = ReplaceTokens(text, func(token string) string {
		if number, err := strconv.ParseFloat(token, 64); err == nil {
			return NumberText(number)
		}
		return token
	})
	return mapText(text, func(text string, beforeToken bool) string {
		text = beforeBrace.ReplaceAllStringFunc(text, func(run string) string { return quoted(run[:len(run)-1]) + "{" })
		if kept := strings.TrimRight(text, "$%"); beforeToken && kept != text {
			return kept + quoted(text[len(kept):])
		}
		return text
	})
}

// Encode turns a Go value into what CDKTF must be given for Terraform to get that value.
func Encode(value any) any {
	return Map(value, func(_ string, value any) any {
		switch value := value.(type) {
		case nil:
			return "${null}"
		case Expr:
			return "${" + string(value) + "}"
		case string:
			return Escape(value)
		case json.Number:
			return encodeNumber(value)
		}
		return value
	})
}

func encodeNumber(number json.Number) any {
	// JavaScript would round a longer integer.
	const exactDigits = 15
	if len(number) > exactDigits && !strings.ContainsAny(string(number), ".eE") {
		return "${" + string(number) + "}"
	}
	value, _ := number.Float64()
	return value
}

// IsLiteral reports whether an encoded value is a string, number or bool that Terraform will take as it stands.
func IsLiteral(value any) bool {
	switch value := value.(type) {
	case string:
		return !HasToken(value) && !strings.Contains(value, "${") && !strings.Contains(value, "%{")
	case float64:
		return !IsNumberToken(value)
	case bool:
		return true
	}
	return false
}

// LazyText returns a token whose text is asked for each time that CDKTF resolves it.
func LazyText(produce func(cdktf.IResolveContext) *string) *string {
	return cdktf.Lazy_StringValue(&lazyText{produce}, nil)
}

type lazyText struct {
	produce func(cdktf.IResolveContext) *string
}

// Produce implements cdktf.IStringProducer.
func (l *lazyText) Produce(context cdktf.IResolveContext) *string { return l.produce(context) }
