package settings

import (
	"cmp"
	"encoding/base64"
	"math"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"omen/agent"
	"omen/agent/llm"
	"omen/bot"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/setup/storage"
	"omen/internal/setup/typed"
	"omen/internal/spelling"
)

var (
	textNotInteger = i18n.Text{EN: "%q, not a whole number of at least %d", JA: "%q は %d 以上の整数ではありません"}
	textNotAChoice = i18n.Text{EN: "%q; %s", JA: "%q は指定できません。%s"}
	textNotASwitch = i18n.Text{EN: "%q, not on or off", JA: "%q ではなく、on か off を書いてください"}
	textNotASecret = i18n.Text{
		EN: "not a key: it has a space or a character outside ASCII, so copy it again",
		JA: "キーに空白や全角文字などが混じっています。コピーし直してください",
	}
	textNotAKey = i18n.Text{
		EN: "not 32 bytes in base64; `openssl rand -base64 32` makes one",
		JA: "32 バイトのキーを base64 で書いてください。`openssl rand -base64 32` で作れます",
	}
	textNotWebAddress = i18n.Text{
		EN: "not an address that starts with http:// or https://",
		JA: "http:// か https:// で始まるアドレスを書いてください",
	}
	textNotStoreAddress = i18n.Text{
		EN: "neither the path of a file nor a postgres:// address",
		JA: "ファイルのパスか、postgres:// で始まるアドレスを書いてください",
	}
	textNotListenAddress = i18n.Text{
		EN: "%q, not an address such as 127.0.0.1:9090 or :9090",
		JA: "%q はアドレスとして読めません。127.0.0.1:9090 や :9090 のように書いてください",
	}
	textNotHosts = i18n.Text{
		EN: "%q, not a list of hosts such as wiki.lan,10.0.0.5:8080",
		JA: "%q はホストの一覧として読めません。wiki.lan,10.0.0.5:8080 のように書いてください",
	}
	textNotAnID = i18n.Text{
		EN: "a list with %q, which is not an id; turn on Developer Mode in Discord, and right-click to copy one",
		JA: "%q は ID ではありません。Discord の開発者モードをオンにし、右クリックで ID をコピーしてください",
	}
	textNotDuration = i18n.Text{
		EN: "%q, not a length of time such as 90s, 30m, 2h or 180d",
		JA: "%q は時間の長さとして読めません。90s、30m、2時間、180日 のように書いてください",
	}
	textMinutesOrMonths = i18n.Text{
		EN: "%q, which could mean minutes or months; write it in days, such as 180d",
		JA: "%q では、分なのか月なのか分かりません。180d のように日数で書いてください",
	}
	textNotTimeZone = i18n.Text{
		EN: "%q, not a time zone such as Asia/Tokyo",
		JA: "%q はタイムゾーンとして読めません。Asia/Tokyo のように書いてください",
	}
	textNotRate = i18n.Text{
		EN: "%q, not a rate such as 10/m, 100/h or off",
		JA: "%q は頻度として読めません。10/m、100/h、off のように書いてください",
	}
	textNotTokens = i18n.Text{
		EN: "%q, not a number of tokens such as 500000, 500k or 2m, or off",
		JA: "%q はトークン数として読めません。500000、500k、50万、off のように書いてください",
	}
	textNotShards = i18n.Text{
		EN: "%q, not a range of shards and their total, such as 0-3/8; they count from 0",
		JA: "%q はシャードの範囲として読めません。0 から数えた範囲と総数を、0-3/8 のように書いてください",
	}
)

// parser reads the value of a setting. In English, its error completes the sentence "NAME is …".
type parser[T any] func(value string) (T, error)

func verbatim(value string) (string, error) { return value, nil }

// orOff also accepts "off", as the zero value.
func orOff[T any](parse parser[T]) parser[T] {
	return func(value string) (T, error) {
		if strings.EqualFold(typed.Narrow(value), "off") {
			var zero T
			return zero, nil
		}
		return parse(value)
	}
}

func atLeast(least int) parser[int] {
	return func(value string) (int, error) {
		n, err := strconv.Atoi(typed.Narrow(value))
		if err != nil || n < least {
			return 0, i18n.Errorf(textNotInteger, value, least)
		}
		return n, nil
	}
}

func parseChoice(value string, allowed ...string) (string, error) {
	choice := strings.ToLower(typed.Narrow(value))
	if !slices.Contains(allowed, choice) {
		return "", i18n.Errorf(textNotAChoice, value, spelling.Suggest(value, allowed))
	}
	return choice, nil
}

// compact returns the value narrowed, in lower case and without spaces.
func compact(value string) string {
	return strings.ToLower(strings.ReplaceAll(typed.Narrow(value), " ", ""))
}

func splitList(list string) []string {
	return strings.FieldsFunc(typed.Narrow(list), func(r rune) bool { return strings.ContainsRune(",、; ", r) })
}

// ParseToolMode reads a value of OMEN_TOOL_MODE.
func ParseToolMode(value string) (string, error) {
	return parseChoice(value, llm.ToolsAuto, llm.ToolsNative, llm.ToolsPrompt, llm.ToolsRouted)
}

// parseLanguage also accepts a locale, such as ja_JP.UTF-8.
func parseLanguage(value string) (string, error) {
	if end := strings.IndexAny(value, "_-."); end > 0 {
		value = value[:end]
	}
	return parseChoice(value, i18n.Japanese, i18n.English)
}

// parseIsOff reads a switch, and returns true if it is off.
func parseIsOff(value string) (bool, error) {
	switch strings.ToLower(typed.Narrow(value)) {
	case "off", "false", "no", "0":
		return true, nil
	case "on", "true", "yes", "1":
		return false, nil
	}
	return false, i18n.Errorf(textNotASwitch, value)
}

func parseSecret(value string) (string, error) {
	if strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", i18n.Errorf(textNotASecret)
	}
	return value, nil
}

// ParseToken reads a token or key as it was pasted, with or without "Bot " before it.
func ParseToken(value string) (string, error) { return parseSecret(bot.CleanToken(value)) }

// KeyLength is the size of OMEN_KEY in bytes.
const KeyLength = 32

// parseKey accepts either base64 alphabet, with or without padding.
func parseKey(value string) ([]byte, error) {
	standard := strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(value)
	key, err := base64.RawStdEncoding.DecodeString(standard)
	if err != nil || len(key) != KeyLength {
		return nil, i18n.Errorf(textNotAKey)
	}
	return key, nil
}

// ParseBaseURL reads the address of an OpenAI-compatible server.
func ParseBaseURL(value string) (string, error) { return llm.ParseBaseURL(typed.Narrow(value)) }

// ParseWebAddress reads an http:// or https:// address.
func ParseWebAddress(value string) (string, error) {
	u, err := url.Parse(typed.Narrow(value))
	isWeb := err == nil && (u.Scheme == "http" || u.Scheme == "https")
	if !isWeb || u.Host == "" {
		return "", i18n.Errorf(textNotWebAddress)
	}
	return strings.TrimRight(u.String(), "/"), nil
}

// parseMirror refuses nothing, as other programs read the same variable. A bad
// address is reported when a download needs it.
func parseMirror(value string) (string, error) {
	return strings.TrimRight(typed.Narrow(value), "/"), nil
}

// ParseStoreAddress reads the path of a file or a postgres:// address.
func ParseStoreAddress(value string) (string, error) {
	if strings.Contains(value, "://") && !storage.IsPostgres(value) {
		return "", i18n.Errorf(textNotStoreAddress)
	}
	return value, nil
}

// parseListenAddress binds a lone port to loopback, so that nothing is exposed by accident.
func parseListenAddress(value string) (string, error) {
	address := typed.Narrow(value)
	if isPort(address) {
		address = "127.0.0.1:" + address
	}
	_, port, err := net.SplitHostPort(address)
	if err != nil || !isPort(port) {
		return "", i18n.Errorf(textNotListenAddress, value)
	}
	return address, nil
}

// parseStudioAddress takes ":7070" for loopback, so that only a named host opens the Studio to others.
func parseStudioAddress(value string) (string, error) {
	address := strings.TrimSuffix(strings.TrimPrefix(typed.Narrow(value), "http://"), "/")
	return parseListenAddress(strings.TrimPrefix(address, ":"))
}

func isPort(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return err == nil
}

// parseHosts reads a list of host names, IP addresses or URLs, each with or without a port.
func parseHosts(value string) ([]string, error) {
	var hosts []string
	for _, item := range splitList(value) {
		if u, err := url.Parse(item); err == nil && u.Host != "" {
			hosts = append(hosts, u.Host)
			continue
		}
		if strings.ContainsAny(item, "/*") {
			return nil, i18n.Errorf(textNotHosts, value)
		}
		hosts = append(hosts, item)
	}
	return hosts, nil
}

// parseDiscordIDs reads ids or pasted mentions. It refuses a name, which would
// quietly match nobody.
func parseDiscordIDs(value string) ([]string, error) {
	var ids []string
	for _, item := range splitList(value) {
		id := strings.Trim(item, `<@#&!>[]"'`)
		if _, err := strconv.ParseUint(id, 10, 64); err != nil {
			return nil, i18n.Errorf(textNotAnID, item)
		}
		ids = append(ids, id)
	}
	return ids, nil
}

func parseDuration(value string) (time.Duration, error) {
	const longest = 100 * 365 * 24 * time.Hour
	d, ok := i18n.ParseSpan(value)
	if !ok || d > longest {
		return 0, i18n.Errorf(textNotDuration, value)
	}
	return d, nil
}

// parseRetention refuses 6m, which would erase in minutes what was meant to last months.
func parseRetention(value string) (time.Duration, error) {
	text := strings.ToLower(typed.Narrow(value))
	if strings.HasSuffix(text, "m") && !strings.Contains(text, "h") {
		return 0, i18n.Errorf(textMinutesOrMonths, value)
	}
	return parseDuration(value)
}

func parseTimeZone(value string) (*time.Location, error) {
	zone, err := time.LoadLocation(typed.Narrow(value))
	if err != nil {
		return nil, i18n.Errorf(textNotTimeZone, value)
	}
	return zone, nil
}

func parseTurnRate(value string) (agent.Rate, error) {
	count, period, _ := strings.Cut(compact(value), "/")
	turns, countErr := atLeast(1)(count)
	if !strings.ContainsAny(period, "0123456789") { // The unit stands alone, as in 10/m.
		period = "1" + period
	}
	per, periodErr := parseDuration(period)
	if countErr != nil || periodErr != nil {
		return agent.Rate{}, i18n.Errorf(textNotRate, value)
	}
	return agent.Rate{Turns: turns, Per: per}, nil
}

// ParseBudget reads a number of tokens, or "off" as zero.
func ParseBudget(value string) (int64, error) { return orOff(parseTokenCount)(value) }

// parseTokenCount refuses 0, which could mean no tokens or no limit.
func parseTokenCount(value string) (int64, error) {
	digits, multiplier := cutMultiplier(strings.NewReplacer(",", "", "_", "").Replace(compact(value)))
	number, err := strconv.ParseFloat(digits, 64)
	tokens := number * multiplier
	inRange := tokens >= 1 && tokens <= 1e15
	// In some countries, 500.000 is half a million.
	isAmbiguous := multiplier == 1 && strings.Contains(digits, ".")
	if err != nil || !inRange || isAmbiguous {
		return 0, i18n.Errorf(textNotTokens, value)
	}
	return int64(math.Round(tokens)), nil
}

func cutMultiplier(number string) (digits string, multiplier float64) {
	for suffix, multiplier := range map[string]float64{"k": 1e3, "万": 1e4, "m": 1e6} {
		if digits, ok := strings.CutSuffix(number, suffix); ok {
			return digits, multiplier
		}
	}
	return number, 1
}

var shardsForm = lazyregexp.New(`^(\d{1,5})(?:-(\d{1,5}))?/(\d{1,5})$`)

func parseShards(value string) (bot.Shards, error) {
	var shards bot.Shards
	if parts := shardsForm.FindStringSubmatch(compact(value)); parts != nil {
		// The pattern admits only short runs of digits, so these cannot fail.
		shards.First, _ = strconv.Atoi(parts[1])
		shards.Last, _ = strconv.Atoi(cmp.Or(parts[2], parts[1]))
		shards.Of, _ = strconv.Atoi(parts[3])
	}
	if shards.First > shards.Last || shards.Last >= shards.Of {
		return bot.Shards{}, i18n.Errorf(textNotShards, value)
	}
	return shards, nil
}
