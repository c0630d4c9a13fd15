package textfile

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// maxInMemory is how much of a pipe is held in RAM while its size is unknown.
const maxInMemory = 8 << 20

var errTooLarge = errors.New("too large")

// readAtMost returns a file's bytes. It refuses more than limit without holding that many.
func readAtMost(f *os.File, limit int64) ([]byte, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > limit {
		return nil, errTooLarge
	}
	// A pipe has no size to go by, so it is read until it passes the limit.
	limited := io.LimitReader(f, limit+1)
	inMemory := max(info.Size(), maxInMemory)
	data, err := io.ReadAll(io.LimitReader(limited, inMemory+1))
	switch size := int64(len(data)); {
	case err != nil:
		return nil, err
	case size > limit:
		return nil, errTooLarge
	case size > inMemory:
		return readThroughDisk(io.MultiReader(bytes.NewReader(data), limited), limit)
	}
	return data, nil
}

// readThroughDisk keeps a stream in a temporary file until it is known to be within the limit.
func readThroughDisk(stream io.Reader, limit int64) ([]byte, error) {
	spool, err := os.CreateTemp("", "omen-")
	if err != nil {
		return nil, err
	}
	// Where the system lets an open file be removed, not even a kill leaves the text behind.
	if err := os.Remove(spool.Name()); err != nil {
		defer os.Remove(spool.Name())
	}
	defer spool.Close()
	size, err := io.Copy(spool, stream)
	if err != nil {
		return nil, err
	}
	if size > limit {
		return nil, errTooLarge
	}
	data := make([]byte, size)
	_, err = spool.ReadAt(data, 0)
	return data, err
}
