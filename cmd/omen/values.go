package main

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"omen/agent/llm"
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

func storeFile(value string) (string, error) {
	if strings.Contains(value, "://") {
		return "", errors.New("an address, but must be the path of a file")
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
	for _, host := range strings.FieldsFunc(narrow(value), func(r rune) bool { return r == ',' || r == '、' || r == ' ' }) {
		if u, err := url.Parse(host); err == nil && u.Host != "" {
			host = u.Host
		} else if strings.ContainsAny(host, "/*") {
			return nil, fmt.Errorf("%q, not a list of hosts such as wiki.lan,10.0.0.5:8080", value)
		}
		all = append(all, host)
	}
	return all, nil
}
