package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"omen/internal/i18n"
	"omen/store/internal/tables"
)

var (
	textNewerFormat = i18n.Text{
		EN: "a newer Omen wrote this store (format %d; this one reads up to %d): upgrade Omen",
		JA: "このデータストアは、新しいバージョンの Omen で作られています（形式 %d。この Omen が読めるのは %d まで）。Omen を更新してください",
	}
	textTablesNotAdded = i18n.Text{EN: "add tables to format %d: %w", JA: "形式 %d にテーブルを追加できません：%w"}
	textNotMigrated    = i18n.Text{EN: "migrate to format %d: %w", JA: "形式 %d に移行できません：%w"}
)

// migrations[n] brings a database from format n to n+1. A new database is format 0.
var migrations = createTables(tables.ByFormat())

// createTables gives every table the same columns. Values are sealed, so SQL could not
// look into them anyway.
func createTables(formats [][]tables.Table) []string {
	statements := make([]string, len(formats))
	for i, added := range formats {
		for _, t := range added {
			statements[i] += "CREATE TABLE IF NOT EXISTS " + sqlName(t) + ` (owner text COLLATE "C", key bytea, value bytea NOT NULL, PRIMARY KEY (owner, key));`
		}
	}
	return statements
}

// migrate goes up to the given format in one transaction. Of processes that start
// together, one does it and the rest wait.
func (d *database) migrate(ctx context.Context, to int) error {
	return pgx.BeginTxFunc(ctx, d.pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		var version int
		_, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtextextended('omen format', 0));
			CREATE TABLE IF NOT EXISTS omen_format (version integer PRIMARY KEY, applied timestamptz NOT NULL DEFAULT now())`)
		if err == nil {
			err = tx.QueryRow(ctx, `SELECT coalesce(max(version), 0) FROM omen_format`).Scan(&version)
		}
		if err != nil {
			return err
		}
		if version > len(migrations) {
			return i18n.Errorf(textNewerFormat, version, len(migrations))
		}
		// A format may gain tables that its earlier releases can do without.
		if _, err := tx.Exec(ctx, strings.Join(migrations[:version], "")); err != nil {
			return i18n.Errorf(textTablesNotAdded, version, err)
		}
		for ; version < to; version++ {
			if _, err := tx.Exec(ctx, fmt.Sprintf("%s; INSERT INTO omen_format (version) VALUES (%d)", migrations[version], version+1)); err != nil {
				return i18n.Errorf(textNotMigrated, version+1, err)
			}
		}
		return nil
	})
}
