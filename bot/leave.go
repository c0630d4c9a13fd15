package bot

// Leave ends a reply in place of Close, and lets its posts stand for a later reply to go on in.
func (r *reply) Leave() {
	close(r.closing)
	<-r.streamDone
}
