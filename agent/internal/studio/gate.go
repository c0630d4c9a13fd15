package studio

import (
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// This file keeps strangers out: other people on the network, and other sites in the owner's browser.

const (
	tokenParameter = "token"
	// contentPolicy allows nothing inline, and nothing from another address.
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

	noToken   = "Open the link that Omen printed when it started.\nOmen の起動時に表示されたリンクを開いてください。"
	wrongHost = "Use the address that OMEN_STUDIO names.\nOMEN_STUDIO に設定したアドレスで開いてください。"
	otherSite = "Another site may not act in the Studio.\nほかのサイトからスタジオを操作することはできません。"
)

type gate struct {
	host, port string
	token      string
	origins    *http.CrossOriginProtection
	pages      http.Handler
}

func newGate(address string, pages http.Handler) *gate {
	host, port, _ := net.SplitHostPort(address)
	return &gate{host: host, port: port, token: rand.Text(), origins: http.NewCrossOriginProtection(), pages: pages}
}

func (g *gate) link() string {
	host := g.host
	if ip, _ := netip.ParseAddr(host); ip.IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, g.port) + "/?" + tokenParameter + "=" + g.token
}

// cookieName has the port, as a browser shares a host's cookies among all its ports.
func (g *gate) cookieName() string { return "omen_studio_" + g.port }

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")

	cookie, _ := r.Cookie(g.cookieName())
	switch {
	case !g.isOwnHost(r.Host):
		http.Error(w, wrongHost, http.StatusForbidden)
	case r.Method == http.MethodGet && g.isToken(r.URL.Query().Get(tokenParameter)):
		// Lax, unlike Strict, lets the link work from a web page that shows the log.
		http.SetCookie(w, &http.Cookie{Name: g.cookieName(), Value: g.token, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case cookie == nil || !g.isToken(cookie.Value):
		http.Error(w, noToken, http.StatusUnauthorized)
	case g.origins.Check(r) != nil:
		http.Error(w, otherSite, http.StatusForbidden)
	default:
		g.pages.ServeHTTP(w, r)
	}
}

func (g *gate) isToken(given string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(g.token)) == 1
}

// isOwnHost refuses any name but the Studio's own, as a stranger's name can be made to lead here.
// The port may differ, as it does through an SSH tunnel.
func (g *gate) isOwnHost(hostAndPort string) bool {
	asked := (&url.URL{Host: hostAndPort}).Hostname()
	_, err := netip.ParseAddr(asked)
	return isLoopback(asked) || strings.EqualFold(asked, g.host) || err == nil && !isLoopback(g.host)
}

func isLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
