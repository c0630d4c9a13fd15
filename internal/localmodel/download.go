package localmodel

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"time"

	"github.com/cenkalti/backoff/v5"

	"omen/internal/i18n"
)

var (
	textNotSaved = i18n.Text{
		EN: "save %s: %w; free some space, or name another folder in OMEN_MODEL_DIR",
		JA: "%s を保存できません（%w）。空き容量を増やすか、OMEN_MODEL_DIR で別のフォルダーを指定してください",
	}
	textNotDownloaded = i18n.Text{
		EN: "download %s: %w; the next try goes on from where this one stopped",
		JA: "%s をダウンロードできません（%w）。次回は続きから再開します",
	}
	textWrongHash = i18n.Text{
		EN: "%s is not the pinned file, and was deleted: its SHA-256 hash is %s, not %s; try again, and check HF_ENDPOINT and OMEN_LLAMA_URL if they are set",
		JA: "%s は想定したファイルと違うため、削除しました（SHA-256 は %s で、正しくは %s）。もう一度試してください。HF_ENDPOINT や OMEN_LLAMA_URL を設定している場合は、その値も確認してください",
	}
	textAnswered = i18n.Text{EN: "%s answered %s", JA: "%s が %s を返しました"}
)

const (
	// largestUnsized limits a download whose size is not pinned, as with some archives.
	largestUnsized = 100_000_000
	longestStall   = time.Minute
	// mostFruitlessTries counts tries in a row that bring no new bytes.
	mostFruitlessTries = 3
)

var errStalled = i18n.Errorf(i18n.Text{EN: "nothing arrived for a minute", JA: "1分間、データが届きませんでした"})

// download is one pinned file. The file grows as path.part, and is renamed to
// path only once its hash is right.
type download struct {
	pin
	address string
	path    string
}

func (d *download) partPath() string { return d.path + ".part" }

func (d *download) received() int64 {
	info, err := os.Stat(d.partPath())
	if err != nil {
		return 0
	}
	return info.Size()
}

func (d *download) limit() int64 { return cmp.Or(d.size, largestUnsized) }

func (d *download) remaining() int64 { return max(d.limit()-d.received(), 0) }

func (d *download) fetch(ctx context.Context, progress Progress) error {
	err := d.receiveAll(ctx, progress)
	if isDiskError(err) {
		// The store may share the disk, and needs the space more.
		os.Remove(d.partPath())
		return i18n.Errorf(textNotSaved, d.name, err)
	}
	if err != nil {
		return i18n.Errorf(textNotDownloaded, d.name, err)
	}

	hash, err := hashOf(d.partPath())
	if err != nil {
		return err
	}
	if hash != d.sha256 {
		os.Remove(d.partPath())
		return i18n.Errorf(textWrongHash, d.name, hash, d.sha256)
	}
	return os.Rename(d.partPath(), d.path)
}

// isDiskError tells a failure to write the file from a failure of the network.
func isDiskError(err error) bool {
	_, isPathError := errors.AsType[*fs.PathError](err)
	return isPathError
}

// receiveAll resumes a broken download for as long as each try brings new bytes.
func (d *download) receiveAll(ctx context.Context, progress Progress) error {
	for {
		before := d.received()
		_, err := backoff.Retry(ctx, func() (struct{}, error) {
			err := d.receive(ctx, progress)
			if err != nil && d.received() > before {
				err = backoff.Permanent(err) // The outer loop resumes, with a fresh count of tries.
			}
			return struct{}{}, err
		}, backoff.WithMaxTries(mostFruitlessTries))
		madeProgress := d.received() > before
		canResume := madeProgress && !isDiskError(err) && ctx.Err() == nil
		if err == nil || !canResume {
			return err
		}
	}
}

// receive makes one request for the rest of the file.
func (d *download) receive(ctx context.Context, progress Progress) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(longestStall, func() { cancel(errStalled) })
	defer stall.Stop()

	offset := d.received()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, d.address, nil)
	if err != nil {
		return backoff.Permanent(err)
	}
	req.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	switch status := resp.StatusCode; {
	case status == http.StatusPartialContent:
	case status == http.StatusOK: // This server cannot resume.
		offset = 0
	case status == http.StatusRequestedRangeNotSatisfiable: // The whole file has arrived already.
		return nil
	case status >= http.StatusInternalServerError:
		return i18n.Errorf(textAnswered, req.URL.Host, resp.Status)
	default:
		return backoff.Permanent(i18n.Errorf(textAnswered, req.URL.Host, resp.Status))
	}

	total := cmp.Or(d.size, offset+resp.ContentLength)
	return d.writeFrom(offset, resp.Body, func(done int64) {
		stall.Reset(longestStall)
		progress(d.name, done, max(total, done))
	})
}

// writeFrom stores body in the part file at offset, and reports how far each write has come.
func (d *download) writeFrom(offset int64, body io.Reader, report func(done int64)) error {
	file, err := os.OpenFile(d.partPath(), os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return backoff.Permanent(err)
	}
	done := offset
	count := byteCounter(func(n int) {
		done += int64(n)
		report(done)
	})
	// Whatever a mirror sends past the pinned size is never stored.
	limited := io.LimitReader(body, d.limit()-offset)
	_, err = io.Copy(io.MultiWriter(io.NewOffsetWriter(file, offset), count), limited)
	return errors.Join(err, file.Close())
}

// byteCounter is a writer that only reports how much is written.
type byteCounter func(n int)

func (count byteCounter) Write(data []byte) (int, error) {
	count(len(data))
	return len(data), nil
}

func hashOf(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}
