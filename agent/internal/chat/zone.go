package chat

import (
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Some machines have no zone files.

	"omen/internal/spelling"
)

// CommonZones are the time zones that are suggested. Any other zone's name is taken too.
var CommonZones = strings.Fields(`Asia/Tokyo UTC America/New_York America/Chicago America/Denver America/Los_Angeles
	America/Toronto America/Vancouver America/Mexico_City America/Sao_Paulo Europe/London Europe/Paris Europe/Berlin
	Europe/Madrid Europe/Moscow Europe/Istanbul Africa/Cairo Africa/Lagos Africa/Johannesburg Asia/Dubai Asia/Kolkata
	Asia/Bangkok Asia/Jakarta Asia/Singapore Asia/Manila Asia/Shanghai Asia/Taipei Asia/Seoul Australia/Perth
	Australia/Sydney Pacific/Auckland Pacific/Honolulu`)

// FindZone returns the time zone that a person has typed, or nil.
func FindZone(typed string) *time.Location {
	name := strings.TrimSpace(typed)
	folded := spelling.Fold(name)
	if slices.Contains([]string{"jst", "日本", "東京"}, folded) {
		name = "Asia/Tokyo"
	}
	for _, zone := range CommonZones {
		city := zone[strings.LastIndexByte(zone, '/')+1:]
		if folded == spelling.Fold(zone) || folded == spelling.Fold(city) {
			name = zone
		}
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || zone == time.Local {
		return nil
	}
	return zone
}

// loadedZones spares each turn the reading of a zone's file.
var loadedZones sync.Map

// loadZone returns nil for an empty or unknown name.
func loadZone(name string) *time.Location {
	if name == "" {
		return nil
	}
	if zone, known := loadedZones.Load(name); known {
		return zone.(*time.Location)
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil
	}
	loadedZones.Store(name, zone)
	return zone
}
