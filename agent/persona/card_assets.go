package persona

import (
	"slices"
	"strings"

	"omen/internal/i18n"
)

// This file picks the avatar from a card's assets.

var (
	leftAssets = i18n.Text{EN: "%d assets beside the avatar", JA: "アイコン以外の素材%d件"}
	leftAvatar = i18n.Text{EN: "the avatar, which is on the web, unreadable or over %d MiB", JA: "アイコン（ウェブ上にある、読めない、%d MiB を超える、のいずれか）"}
	leftModule = i18n.Text{EN: "RisuAI's module", JA: "RisuAI のモジュール"}
)

func (im *Imported) reportUnusedAssets(c container, assets []asset) {
	if c.hasModule {
		im.leaveOut(leftModule)
	}
	unused := len(assets)
	if _, hasIcon := mainIcon(assets); hasIcon {
		unused--
	}
	if unused > 0 {
		im.leaveOut(leftAssets, unused)
	}
}

// readAvatar prefers the card's icon asset to the file's own picture.
func (im *Imported) readAvatar(c container, assets []asset) {
	icon, hasIcon := mainIcon(assets)
	var candidates [][]byte
	if hasIcon && icon.URI != "ccdefault:" { // That URI means the file's own picture.
		candidates = append(candidates, c.assetData(icon.URI))
	}
	if c.picture != nil {
		candidates = append(candidates, c.picture)
	}
	for _, picture := range candidates {
		if IsPicture(picture) && len(picture) <= MaxPicture {
			im.Avatar = picture
			im.Face = Digest(picture)
			return
		}
	}
	if len(candidates) > 0 {
		im.leaveOut(leftAvatar, MaxPicture>>20)
	}
}

// mainIcon returns the icon named "main", or else the first icon.
func mainIcon(assets []asset) (icon asset, found bool) {
	i := slices.IndexFunc(assets, func(a asset) bool { return a.Type == "icon" && a.Name == "main" })
	if i < 0 {
		i = slices.IndexFunc(assets, func(a asset) bool { return a.Type == "icon" })
	}
	if i < 0 {
		return asset{}, false
	}
	return assets[i], true
}

// assetData returns the bytes of a data URI or of an embedded file, or nil.
func (c container) assetData(uri string) []byte {
	if _, encoded, inline := strings.Cut(uri, ";base64,"); inline {
		return fromBase64(encoded)
	}
	return c.asset(uri)
}
