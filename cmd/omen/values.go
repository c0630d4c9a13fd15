package main

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"omen/agent"
	"omen/agent/llm"
	"omen/bot"
	"omen/internal/i18n"
	"omen/internal/spelling"
)

// This file reads the values of settings. Each error completes "NAME is …".

func into[T any](field *T, parse func(string) (T, error)) func(string) error {
	return func(value string) (err error) {
		*field, err = parse(value)
		return err
	}
}

// narrow undoes a Japanese keyboard's full-width letters and digits.
func narrow(value string) string { return norm.NFKC.String(value) }

func verbatim(value string) (string, error) { return value, nil }

func secret(value string) (string, error) {
	if strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", errors.New("not a key: it has a space or a character outside ASCII, so copy it again")
	}
	return value, nil
}

func webAddress(value string) (string, error) {
	u, err := url.Parse(narrow(value))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("not an address that starts with http:// or https://")
	}
	return strings.TrimRight(u.String(), "/"), nil
}

// mirror refuses nothing, as other programs read the same variable. A bad address
// is reported if a download needs it.
func mirror(value string) (string, error) { return strings.TrimRight(narrow(value), "/"), nil }

func storeAddress(value string) (string, error) {
	if strings.Contains(value, "://") && !isPostgres(value) {
		return "", errors.New("neither the path of a file nor a postgres:// address")
	}
	return value, nil
}

func oneOf(allowed ...string) func(string) (string, error) {
	return func(value string) (string, error) {
		if chosen := strings.ToLower(narrow(value)); slices.Contains(allowed, chosen) {
			return chosen, nil
		}
		return "", fmt.Errorf("%q; %s", value, spelling.Hint(value, allowed))
	}
}

func language(value string) (string, error) {
	if end := strings.IndexAny(value, "_-."); end > 0 {
		value = value[:end]
	}
	return oneOf(i18n.Japanese, i18n.English)(value)
}

func atLeast(least int) func(string) (int, error) {
	return func(value string) (int, error) {
		n, err := strconv.Atoi(narrow(value))
		if err != nil || n < least {
			return 0, fmt.Errorf("%q, not a whole number of at least %d", value, least)
		}
		return n, nil
	}
}

func orOff[T any](parse func(string) (T, error)) func(string) (T, error) {
	return func(value string) (off T, err error) {
		if strings.EqualFold(narrow(value), "off") {
			return off, nil
		}
		return parse(value)
	}
}

// duration adds days to Go's units.
func duration(value string) (time.Duration, error) {
	text, scale := strings.ToLower(strings.ReplaceAll(narrow(value), " ", "")), time.Duration(1)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		text, scale = days+"h", 24
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 || d > 100*365*24*time.Hour/scale {
		return 0, fmt.Errorf("%q, not a length of time such as 90s, 30m, 2h or 180d", value)
	}
	return d * scale, nil
}

// retention refuses 6m, which would erase in minutes what was meant to last months.
func retention(value string) (time.Duration, error) {
	if number, ok := strings.CutSuffix(strings.ToLower(narrow(value)), "m"); ok && !strings.Contains(number, "h") {
		return 0, fmt.Errorf("%q, which could mean minutes or months; write it in days, such as 180d", value)
	}
	return duration(value)
}

func timeZone(value string) (*time.Location, error) {
	zone, err := time.LoadLocation(narrow(value))
	if err != nil {
		return nil, fmt.Errorf("%q, not a time zone such as Asia/Tokyo", value)
	}
	return zone, nil
}

func baseURL(value string) (string, error) { return llm.ParseBaseURL(narrow(value)) }

const keyLength = 32

func encryptionKey(value string) ([]byte, error) {
	key, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(value))
	if err != nil || len(key) != keyLength {
		return nil, errors.New("not 32 bytes in base64; `openssl rand -base64 32` makes one")
	}
	return key, nil
}

// hosts takes names or addresses, each with or without a port.
func hosts(value string) (all []string, _ error) {
	for _, host := range items(value) {
		if u, err := url.Parse(host); err == nil && u.Host != "" {
			host = u.Host
		} else if strings.ContainsAny(host, "/*") {
			return nil, fmt.Errorf("%q, not a list of hosts such as wiki.lan,10.0.0.5:8080", value)
		}
		all = append(all, host)
	}
	return all, nil
}

func items(list string) []string {
	return strings.FieldsFunc(narrow(list), func(r rune) bool { return strings.ContainsRune(",、; ", r) })
}

// discordIDs refuses a name, which would quietly match nobody.
func discordIDs(value string) (ids []string, _ error) {
	for _, item := range items(value) {
		id := strings.Trim(item, `<@#&!>[]"'`)
		if _, err := strconv.ParseUint(id, 10, 64); err != nil {
			return nil, fmt.Errorf("a list with %q, which is not an id; turn on Developer Mode in Discord, and right-click to copy one", item)
		}
		ids = append(ids, id)
	}
	return ids, nil
}

func isOff(value string) (bool, error) {
	word := strings.ToLower(narrow(value))
	if off := slices.Contains([]string{"off", "false", "no", "0"}, word); off || slices.Contains([]string{"on", "true", "yes", "1"}, word) {
		return off, nil
	}
	return false, fmt.Errorf("%q, not on or off", value)
}

func turnRate(value string) (agent.Rate, error) {
	count, span, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(narrow(value), " ", "")), "/")
	if unit, named := map[string]string{"s": "1s", "sec": "1s", "second": "1s", "m": "1m", "min": "1m", "minute": "1m", "h": "1h", "hour": "1h", "d": "1d", "day": "1d"}[span]; named {
		span = unit
	}
	turns, errCount := atLeast(1)(count)
	per, errSpan := duration(span)
	if errCount != nil || errSpan != nil {
		return agent.Rate{}, fmt.Errorf("%q, not a rate such as 10/m, 100/h or off", value)
	}
	return agent.Rate{Turns: turns, Per: per}, nil
}

// tokens refuses 0, which could mean none or no limit.
func tokens(value string) (int64, error) {
	digits, scale := strings.NewReplacer(",", "", "_", "", " ", "").Replace(strings.ToLower(narrow(value))), 1.0
	for suffix, by := range map[string]float64{"k": 1e3, "万": 1e4, "m": 1e6} {
		if rest, ok := strings.CutSuffix(digits, suffix); ok && scale == 1 {
			digits, scale = rest, by
		}
	}
	n, err := strconv.ParseFloat(digits, 64)
	if n *= scale; err != nil || !(n >= 1 && n <= 1e15) || scale == 1 && strings.Contains(digits, ".") {
		return 0, fmt.Errorf("%q, not a number of tokens such as 500000, 500k or 2m, or off", value)
	}
	return int64(math.Round(n)), nil
}

// listenAddress keeps a lone port to this machine.
func listenAddress(value string) (string, error) {
	address := narrow(value)
	if _, err := strconv.ParseUint(address, 10, 16); err == nil {
		address = "127.0.0.1:" + address
	}
	_, port, err := net.SplitHostPort(address)
	if _, errPort := strconv.ParseUint(port, 10, 16); err != nil || errPort != nil {
		return "", fmt.Errorf("%q, not an address such as 127.0.0.1:9090 or :9090", value)
	}
	return address, nil
}

var shardsForm = regexp.MustCompile(`^(\d{1,5})(?:-(\d{1,5}))?/(\d{1,5})$`)

func shardRange(value string) (s bot.Shards, _ error) {
	if parts := shardsForm.FindStringSubmatch(strings.ReplaceAll(narrow(value), " ", "")); parts != nil {
		s.First, _ = strconv.Atoi(parts[1])
		s.Last, _ = strconv.Atoi(cmp.Or(parts[2], parts[1]))
		s.Of, _ = strconv.Atoi(parts[3])
	}
	if s.First > s.Last || s.Last >= s.Of {
		return s, fmt.Errorf("%q, not a range of shards and their total, such as 0-3/8; they count from 0", value)
	}
	return s, nil
}
