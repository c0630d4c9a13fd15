package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/spelling"
)

// place is as Open-Meteo's geocoder gives it.
type place struct {
	Name, Admin1, Country string
	CountryCode           string `json:"country_code"`
	Latitude, Longitude   float64
	Timezone              string
	Population            int
}

// label tells namesakes apart, so that a wrong place is noticed.
func (p place) label(lang string) string {
	parts := slices.Compact(slices.DeleteFunc([]string{p.Name, p.Admin1, p.Country}, func(s string) bool { return s == "" }))
	if lang == i18n.Japanese && len(parts) > 1 {
		return parts[0] + "（" + strings.Join(parts[1:], "、") + "）"
	}
	return strings.Join(parts, ", ")
}

// The geocoder has no prefectures. Each stands here with its seat of government.
const prefectureTable = `北海道 Hokkaido 札幌市 Sapporo 43.06 141.35, 青森県 Aomori 青森市 Aomori 40.82 140.74,
	岩手県 Iwate 盛岡市 Morioka 39.70 141.15, 宮城県 Miyagi 仙台市 Sendai 38.27 140.87, 秋田県 Akita 秋田市 Akita 39.72 140.10,
	山形県 Yamagata 山形市 Yamagata 38.24 140.36, 福島県 Fukushima 福島市 Fukushima 37.75 140.47, 茨城県 Ibaraki 水戸市 Mito 36.34 140.45,
	栃木県 Tochigi 宇都宮市 Utsunomiya 36.57 139.88, 群馬県 Gunma 前橋市 Maebashi 36.39 139.06, 埼玉県 Saitama さいたま市 Saitama 35.86 139.65,
	千葉県 Chiba 千葉市 Chiba 35.61 140.12, 東京都 Tokyo 東京 Tokyo 35.69 139.69, 神奈川県 Kanagawa 横浜市 Yokohama 35.45 139.64,
	新潟県 Niigata 新潟市 Niigata 37.90 139.02, 富山県 Toyama 富山市 Toyama 36.70 137.21, 石川県 Ishikawa 金沢市 Kanazawa 36.59 136.63,
	福井県 Fukui 福井市 Fukui 36.07 136.22, 山梨県 Yamanashi 甲府市 Kofu 35.66 138.57, 長野県 Nagano 長野市 Nagano 36.65 138.18,
	岐阜県 Gifu 岐阜市 Gifu 35.39 136.72, 静岡県 Shizuoka 静岡市 Shizuoka 34.98 138.38, 愛知県 Aichi 名古屋市 Nagoya 35.18 136.91,
	三重県 Mie 津市 Tsu 34.73 136.51, 滋賀県 Shiga 大津市 Otsu 35.00 135.87, 京都府 Kyoto 京都市 Kyoto 35.02 135.76,
	大阪府 Osaka 大阪市 Osaka 34.69 135.52, 兵庫県 Hyogo 神戸市 Kobe 34.69 135.18, 奈良県 Nara 奈良市 Nara 34.69 135.83,
	和歌山県 Wakayama 和歌山市 Wakayama 34.23 135.17, 鳥取県 Tottori 鳥取市 Tottori 35.50 134.24, 島根県 Shimane 松江市 Matsue 35.47 133.05,
	岡山県 Okayama 岡山市 Okayama 34.66 133.93, 広島県 Hiroshima 広島市 Hiroshima 34.40 132.46, 山口県 Yamaguchi 山口市 Yamaguchi 34.19 131.47,
	徳島県 Tokushima 徳島市 Tokushima 34.07 134.56, 香川県 Kagawa 高松市 Takamatsu 34.34 134.04, 愛媛県 Ehime 松山市 Matsuyama 33.84 132.77,
	高知県 Kochi 高知市 Kochi 33.56 133.53, 福岡県 Fukuoka 福岡市 Fukuoka 33.61 130.42, 佐賀県 Saga 佐賀市 Saga 33.25 130.30,
	長崎県 Nagasaki 長崎市 Nagasaki 32.75 129.87, 熊本県 Kumamoto 熊本市 Kumamoto 32.79 130.74, 大分県 Oita 大分市 Oita 33.24 131.61,
	宮崎県 Miyazaki 宮崎市 Miyazaki 31.91 131.42, 鹿児島県 Kagoshima 鹿児島市 Kagoshima 31.56 130.56, 沖縄県 Okinawa 那覇市 Naha 26.21 127.68`

type prefecture struct {
	name, seat          i18n.Text
	latitude, longitude float64
}

var prefectures = sync.OnceValue(func() (all []prefecture) {
	for row := range strings.SplitSeq(prefectureTable, ",") {
		f := strings.Fields(row)
		latitude, _ := strconv.ParseFloat(f[4], 64)
		longitude, _ := strconv.ParseFloat(f[5], 64)
		all = append(all, prefecture{i18n.Text{JA: f[0], EN: f[1]}, i18n.Text{JA: f[2], EN: f[3]}, latitude, longitude})
	}
	return all
})

func (p prefecture) place(lang string) place {
	return place{Name: p.seat.In(lang), Admin1: p.name.In(lang), Latitude: p.latitude, Longitude: p.longitude, Timezone: "Asia/Tokyo"}
}

var japaneseSuffix = lazyregexp.New(`^(..+)[都府県市区町村]$`)

// isCalled takes the prefecture or its seat, with or without a suffix.
func (p prefecture) isCalled(name string) bool {
	names := []string{p.name.EN, p.name.EN + "prefecture", p.name.EN + "ken", p.seat.EN}
	for _, japanese := range []string{p.name.JA, p.seat.JA} {
		names = append(names, japanese, japaneseSuffix.ReplaceAllString(japanese, "$1"))
	}
	return slices.ContainsFunc(names, func(known string) bool { return spelling.Fold(known) == spelling.Fold(name) })
}

var (
	errNoHome  = errors.New("no city was given and no home is set; ask which city is meant")
	kanjiOnly  = lazyregexp.New(`^\p{Han}[\p{Han}\p{Hiragana}ヶ]*$`)
	cityOfWard = lazyregexp.New(`^(.+?市).+区$`)
)

// findPlace takes a city, with its region or country after a comma if need be.
// No name means the characters' home.
func (s Scene) findPlace(ctx context.Context, asked string) (place, error) {
	asked = cmp.Or(strings.TrimSpace(asked), s.Location)
	if asked == "" {
		return place{}, errNoHome
	}
	name, region, _ := strings.Cut(strings.ReplaceAll(norm.NFKC.String(asked), "、", ","), ",")
	name = strings.TrimSpace(name)
	region = spelling.Fold(region)
	// within is the prefecture that the name starts with, as in 神奈川県藤沢市.
	var within *prefecture
	for _, p := range prefectures() {
		mayBeJapan := slices.Contains([]string{"", "japan", "jp", "日本"}, region)
		if p.isCalled(name) && (mayBeJapan || p.isCalled(region)) {
			return p.place(s.Lang), nil
		}
		if city, ok := strings.CutPrefix(name, p.name.JA); ok && within == nil {
			within = &p
			name = city
			region = p.name.JA
		}
	}

	spellings, lang := spellingsOf(name, s.Lang)
	for _, spelt := range spellings {
		var answer struct{ Results []place }
		address := cmp.Or(s.library.services.GeocodingURL, "https://geocoding-api.open-meteo.com") + "/v1/search"
		query := url.Values{"name": {spelt}, "count": {"30"}, "language": {lang}}
		if err := s.library.ask(ctx, "the place look-up", address, query, nil, &answer); err != nil {
			return place{}, err
		}
		if len(answer.Results) > 0 {
			return likeliest(answer.Results, spelt, region), nil
		}
	}
	if within != nil {
		return within.place(s.Lang), nil
	}
	return place{}, fmt.Errorf("no place called %q was found; try its name in Latin letters, or a larger city nearby", clip.To(asked, 60))
}

// spellingsOf returns the names to ask the geocoder for, in order, and the language to ask in.
// A name of two characters must match exactly there, so 藤沢 would miss 藤沢市.
func spellingsOf(name, lang string) ([]string, string) {
	city := cityOfWard.ReplaceAllString(name, "$1")
	switch {
	case isLatin(city):
		return []string{name}, lang
	case japaneseSuffix.MatchString(city):
		return []string{city, japaneseSuffix.ReplaceAllString(city, "$1")}, i18n.Japanese
	case kanjiOnly.MatchString(city):
		return []string{city + "市", city, city + "区", city + "町"}, i18n.Japanese
	}
	return []string{city}, i18n.Japanese
}

func isLatin(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r >= 0x3000 })
}

// likeliest prefers the region asked for, then the very name, then the largest.
func likeliest(places []place, name, region string) place {
	isRegion := func(s string) bool { return region != "" && spelling.Fold(s) == region }
	rank := func(p place) (rank int) {
		if isRegion(p.Admin1) || isRegion(p.Country) || isRegion(p.CountryCode) {
			rank += 2
		}
		if spelling.Fold(p.Name) == spelling.Fold(name) || p.Population >= 1_000_000 {
			rank++
		}
		return rank
	}
	return slices.MaxFunc(places, func(a, b place) int { return cmp.Or(rank(a)-rank(b), a.Population-b.Population) })
}
