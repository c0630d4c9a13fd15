package chat

import (
	"slices"

	"omen/store"
)

// Stored returns what a record keeps to tell an attachment from its message's others.
func (f Attachment) Stored() store.File { return store.File{Name: f.Name, Size: f.Size} }

// HasSameAttachments reports whether an edit has left a message's attachments as they were.
func HasSameAttachments(a, b Message) bool {
	return slices.EqualFunc(a.Attachments, b.Attachments, func(x, y Attachment) bool { return x.Stored() == y.Stored() })
}
