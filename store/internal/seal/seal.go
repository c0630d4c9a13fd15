// Package seal is the one way into and out of a store for a record, and so the
// one place where its text is encrypted.
package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/json"
	"errors"
	"fmt"

	fastjson "github.com/segmentio/encoding/json"
)

// ErrUnreadable marks a record that cannot be decrypted or decoded.
var ErrUnreadable = errors.New("read a stored record")

// Codec's zero value does not encrypt.
type Codec struct{ aead cipher.AEAD }

// New returns a codec that uses AES-GCM, or none if the key is empty.
func New(key []byte) (Codec, error) {
	if len(key) == 0 {
		return Codec{}, nil
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return Codec{}, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return Codec{aead}, err
}

// Sealed reports whether the codec encrypts.
func (c Codec) Sealed() bool { return c.aead != nil }

// Same reports whether each codec reads what the other writes.
func (c Codec) Same(other Codec) bool {
	proof, err := c.Encode("")
	return err == nil && other.Decode(proof, new(string)) == nil
}

// Encode returns the bytes to store.
func (c Codec) Encode(record any) ([]byte, error) {
	data, err := json.Marshal(record)
	if err != nil || !c.Sealed() {
		return data, err
	}
	return c.aead.Seal(nil, nil, data, nil), nil
}

// Decode keeps no reference to the value.
func (c Codec) Decode(value []byte, record any) (err error) {
	if c.Sealed() {
		value, err = c.aead.Open(nil, nil, value, nil)
	}
	if err == nil {
		err = fastjson.Unmarshal(value, record) // every turn decodes its whole window
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	return nil
}
