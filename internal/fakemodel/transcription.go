package fakemodel

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Upload is a transcription request as it arrived.
type Upload struct {
	Fields  url.Values
	WAV     []byte
	Header  http.Header
	Context context.Context
}

// Transcribe serves /v1/audio/transcriptions, and returns a function that lists the clips so far.
// It refuses a request with no model or no file, as OpenAI does, and any audio but 16 kHz mono
// WAV, as whisper.cpp does. Of an Answer it uses Text, Hold, Body and Status.
func (s *Server) Transcribe(answerTo func(Upload) Answer) (uploads func() []Upload) {
	var seen []Upload
	s.Handle("/v1/audio/transcriptions", func(w http.ResponseWriter, r *http.Request) {
		upload, answer := readUpload(r)
		if answer.Status == 0 {
			s.mu.Lock()
			seen = append(seen, upload)
			s.mu.Unlock()
			answer = answerTo(upload)
		}
		if answer.Hold != nil {
			select {
			case <-answer.Hold:
			case <-r.Context().Done():
			}
		}
		w.WriteHeader(cmp.Or(answer.Status, http.StatusOK))
		io.WriteString(w, cmp.Or(answer.Body, `{"text":`+quote(answer.Text)+`}`))
	})
	return func() []Upload {
		s.mu.Lock()
		defer s.mu.Unlock()
		return slices.Clone(seen)
	}
}

// readUpload returns the zero Answer for a sound request.
func readUpload(r *http.Request) (_ Upload, refusal Answer) {
	const maxUpload = 25 << 20
	file, header, err := r.FormFile("file")
	if err != nil || r.FormValue("model") == "" {
		return Upload{}, Refuse(http.StatusBadRequest, "you must provide a file and a model")
	}
	defer file.Close()
	io.Copy(io.Discard, r.Body) // The context follows the client only once the body is read.
	wav, _ := io.ReadAll(file)
	if len(wav) > maxUpload {
		return Upload{}, Refuse(http.StatusRequestEntityTooLarge, "Maximum content size limit exceeded")
	}
	if !strings.HasSuffix(header.Filename, ".wav") || !isWhisperWAV(wav) {
		return Upload{}, Refuse(http.StatusBadRequest, "Invalid file format.")
	}
	return Upload{Fields: r.MultipartForm.Value, WAV: wav, Header: r.Header, Context: r.Context()}, Answer{}
}

func isWhisperWAV(wav []byte) bool {
	var header struct {
		RIFF                 [4]byte
		Size                 uint32
		WAVE                 [8]byte
		FormatSize           uint32
		Format, Channels     uint16
		Rate, BytesPerSecond uint32
		BlockSize, Bits      uint16
		Data                 [4]byte
		DataSize             uint32
	}
	samples := bytes.NewReader(wav)
	if binary.Read(samples, binary.LittleEndian, &header) != nil {
		return false
	}
	isWAV := string(header.RIFF[:])+string(header.WAVE[:])+string(header.Data[:]) == "RIFFWAVEfmt data"
	isWhole := int(header.Size) == len(wav)-8 && int(header.DataSize) == samples.Len()
	isMonoPCM := header.Format == 1 && header.Channels == 1 && header.Bits == 16
	return isWAV && isWhole && isMonoPCM && header.Rate == 16000
}
