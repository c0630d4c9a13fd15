package skill

import (
	"strings"

	"golang.org/x/net/html"
)

// This file bounds the work of finding a page's main text, which the page's size does not.

const (
	// maxTags counts opening and closing tags. An element takes far more memory than its tags.
	maxTags = 100_000
	// maxNestedText counts each byte of text once for every element around it, as that is
	// how often the readability library reads it.
	maxNestedText = 32 << 20
)

func upToMaxTags(body []byte) []byte {
	tags := 0
	for i, b := range body {
		if b == '<' {
			tags++
		}
		if tags > maxTags {
			return body[:i]
		}
	}
	return body
}

// cutNestedText drops the text under a node that does not fit in room, and returns the room that is left.
func cutNestedText(node *html.Node, depth, room int) int {
	if node.Type == html.TextNode {
		if fits := room / depth; len(node.Data) > fits {
			node.Data = strings.ToValidUTF8(node.Data[:fits], "")
		}
		return room - depth*len(node.Data)
	}
	if node.Data == "script" || node.Data == "style" { // The library drops these first.
		return room
	}
	for child := range node.ChildNodes() {
		room = cutNestedText(child, depth+1, room)
	}
	return room
}
