package chat

import "slices"

// HasAll reports whether a message still has each of the attachments.
func HasAll(m Message, attachments []Attachment) bool {
	return !slices.ContainsFunc(attachments, func(wanted Attachment) bool {
		return !slices.ContainsFunc(m.Attachments, func(f Attachment) bool { return f.Name == wanted.Name })
	})
}
