package pgtest

import (
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"omen/internal/testkit"
)

// Link stands between a client and its database, as a network would.
type Link struct {
	// Address is the database's address by way of the link.
	Address string
	// RoundTrips counts the times that a client began to send after it had been answered.
	RoundTrips atomic.Int64
	delay      time.Duration
}

// NewLink returns a link that adds a delay to each round trip, and lasts as long as the test.
func NewLink(t testing.TB, address string, delay time.Duration) *Link {
	database, err := url.Parse(address)
	testkit.Must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	linked := *database
	linked.Host = listener.Addr().String()
	link := &Link{Address: linked.String(), delay: delay}

	var running sync.WaitGroup
	running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			running.Go(func() { link.relay(client, database.Host) })
		}
	})
	t.Cleanup(func() {
		listener.Close()
		running.Wait()
	})
	return link
}

func (l *Link) relay(client net.Conn, host string) {
	defer client.Close()
	server, err := net.Dial("tcp", host)
	if err != nil {
		return
	}
	var isAwaitingAnswer atomic.Bool
	var sending sync.WaitGroup
	sending.Go(func() {
		defer server.Close()
		io.Copy(hookedWriter{server, func() {
			if !isAwaitingAnswer.Swap(true) {
				l.RoundTrips.Add(1)
				time.Sleep(l.delay)
			}
		}}, client)
	})
	io.Copy(hookedWriter{client, func() { isAwaitingAnswer.Store(false) }}, server)
	client.Close()
	sending.Wait()
}

type hookedWriter struct {
	to          io.Writer
	beforeWrite func()
}

func (w hookedWriter) Write(data []byte) (int, error) {
	w.beforeWrite()
	return w.to.Write(data)
}
