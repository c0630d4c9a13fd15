// Package fakeweb stands in for Open-Meteo, Wikipedia, SearXNG and Brave in
// tests, with the answers and refusals that each documents.
package fakeweb

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// BraveKey is the only token that the Brave stand-in accepts.
const BraveKey = "brave-test-key"

// Server is a running stand-in for all the services.
type Server struct {
	URL string
	// Mux lets a test add pages.
	Mux *http.ServeMux

	now      time.Time
	mu       sync.Mutex
	requests []string
}

// New starts a server whose forecasts begin on the local day of now. A day's high
// is 10 plus how many days ahead it is, and only tomorrow has rain.
func New(t testing.TB, now time.Time) *Server {
	s := &Server{Mux: http.NewServeMux(), now: now}
	s.Mux.HandleFunc("/v1/search", geocode)
	s.Mux.HandleFunc("/v1/forecast", s.forecast)
	s.Mux.HandleFunc("/w/api.php", wikipedia)
	s.Mux.HandleFunc("/search", s.searxng)
	s.Mux.HandleFunc("/res/v1/web/search", s.brave)
	s.Mux.HandleFunc("/wiki/{title}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<html><title>%s</title><body><p>標高は3776メートルである。</p></body></html>", r.PathValue("title"))
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r.URL.String())
		s.mu.Unlock()
		s.Mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Requests returns the path and query of each request so far.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

type place struct {
	Name       string  `json:"name"`
	Latitude   float64 `json:"latitude"`
	Longitude  float64 `json:"longitude"`
	Code       string  `json:"country_code"`
	Timezone   string  `json:"timezone"`
	Population int     `json:"population,omitempty"`
	Country    string  `json:"country"`
	Admin1     string  `json:"admin1"`
}

// places lists the smaller of two namesakes first, as the real service may.
var places = []place{
	{"Paris", 33.66, -95.56, "US", "America/Chicago", 24782, "United States", "Texas"},
	{"Paris", 48.85, 2.35, "FR", "Europe/Paris", 2138551, "France", "Île-de-France"},
	{"藤沢", 38.85, 141.35, "JP", "Asia/Tokyo", 0, "日本", "岩手県"},
	{"藤沢市", 35.35, 139.48, "JP", "Asia/Tokyo", 439728, "日本", "神奈川県"},
}

func geocode(w http.ResponseWriter, r *http.Request) {
	name := r.FormValue("name")
	var answer struct {
		Results []place `json:"results,omitempty"`
	}
	for _, p := range places {
		// A name of one or two characters must match exactly.
		matches := p.Name == name || (len([]rune(name)) > 2 && strings.HasPrefix(p.Name, name))
		inLanguage := p.Code != "JP" || r.FormValue("language") == "ja"
		if matches && inLanguage {
			answer.Results = append(answer.Results, p)
		}
	}
	json.NewEncoder(w).Encode(answer)
}

func (s *Server) forecast(w http.ResponseWriter, r *http.Request) {
	longitude, _ := strconv.ParseFloat(r.FormValue("longitude"), 64)
	days, _ := strconv.Atoi(r.FormValue("forecast_days"))
	if days > 16 || longitude == 0 {
		http.Error(w, `{"error":true,"reason":"Forecast days is invalid. Allowed range 0 to 16."}`, http.StatusBadRequest)
		return
	}
	zone := "GMT"
	if r.FormValue("timezone") == "auto" {
		zone = zoneAt(longitude)
	}
	location, _ := time.LoadLocation(zone)
	now := s.now.In(location)
	_, offset := now.Zone()
	daily := map[string][]any{}
	for n := range days {
		values := dailyValues(now, n)
		for variable := range strings.SplitSeq("time,"+r.FormValue("daily"), ",") {
			daily[variable] = append(daily[variable], values[variable])
		}
	}
	json.NewEncoder(w).Encode(forecastBody{
		Timezone:  zone,
		UTCOffset: offset,
		Daily:     daily,
		Current:   map[string]float64{"temperature_2m": 7.1, "weather_code": 3},
	})
}

type forecastBody struct {
	Timezone  string `json:"timezone"`
	UTCOffset int    `json:"utc_offset_seconds"`
	// Daily has a list of values, one a day, for each variable that was asked for.
	Daily   map[string][]any   `json:"daily"`
	Current map[string]float64 `json:"current"`
}

// zoneAt returns the time zone of a known place, and Tokyo's for any other.
func zoneAt(longitude float64) string {
	for _, p := range places {
		if p.Longitude == longitude {
			return p.Timezone
		}
	}
	return "Asia/Tokyo"
}

// dailyValues returns one day's forecast, by the names that a request can ask for.
func dailyValues(today time.Time, daysAhead int) map[string]any {
	values := map[string]any{
		"time":                          today.AddDate(0, 0, daysAhead).Format(time.DateOnly),
		"weather_code":                  1,
		"temperature_2m_max":            10.2 + float64(daysAhead),
		"temperature_2m_min":            3.4,
		"precipitation_probability_max": nil,
	}
	if daysAhead == 1 {
		values["weather_code"] = 63
		values["precipitation_probability_max"] = 85
	}
	return values
}

func wikipedia(w http.ResponseWriter, r *http.Request) {
	switch {
	case strings.HasPrefix(r.UserAgent(), "Go-http-client"):
		http.Error(w, "Please set a user-agent", http.StatusForbidden)
	case r.FormValue("list") != "search" || r.FormValue("srsearch") == "":
		io.WriteString(w, `{"error":{"code":"missingparam","info":"The \"srsearch\" parameter must be set."}}`)
	default:
		io.WriteString(w, `{"batchcomplete":"","query":{"searchinfo":{"totalhits":1},"search":[{"ns":0,"title":"富士山 (山)","pageid":1,
			"snippet":"<span class=\"searchmatch\">富士山</span>は&quot;活火山&quot;である"}]}}`)
	}
}

func (s *Server) searxng(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.FormValue("format") != "json" || r.FormValue("q") == "forbidden":
		http.Error(w, "Forbidden", http.StatusForbidden)
	case r.FormValue("q") == "outage":
		io.WriteString(w, `{"results":[],"unresponsive_engines":[["duckduckgo","CAPTCHA"]]}`)
	default:
		fmt.Fprintf(w, `{"results":[{"url":"%s/wiki/Fuji","title":"Mount [Fuji](x) @everyone","content":"A volcano.","engine":"x"}],"unresponsive_engines":[]}`, s.URL)
	}
}

func (s *Server) brave(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Header.Get("X-Subscription-Token") != BraveKey:
		http.Error(w, `{"type":"ErrorResponse"}`, http.StatusUnprocessableEntity)
	case r.FormValue("q") == "nothing":
		io.WriteString(w, `{"type":"search"}`)
	default:
		fmt.Fprintf(w, `{"type":"search","web":{"results":[{"url":"%s/wiki/Fuji","title":"Fuji","description":"A <strong>volcano</strong>."}]}}`, s.URL)
	}
}
