package bolt

import (
	"bytes"
	"encoding/binary"
	"hash/fnv"
	"math"
	"os"

	"omen/internal/i18n"
)

// This file looks for damage in a file's pages. bbolt trusts what it maps into
// memory, so on a damaged file it panics or faults, and its own Check does so in a
// goroutine that nobody can guard. Plain reads can do neither, and they keep a large
// file out of the process's memory.

var (
	textBadPage     = i18n.Text{EN: "page %d is unreadable", JA: "ページ %d を読めません"}
	textNoFirstPage = i18n.Text{
		EN: "it has lost its first page, or is not an Omen store",
		JA: "先頭のページが失われているか、Omen のデータストアではありません",
	}
	textCutShort = i18n.Text{EN: "it is cut short, at %d of %d bytes", JA: "%[2]d バイトのはずが、%[1]d バイトで途切れています"}
)

// These describe version 2 of bbolt's format.
const (
	boltMagic = 0xED0CDAED

	// A page starts with its id (8 bytes), kind (2), count of elements (2) and count of further pages (4).
	pageHeaderSize = 16
	elementSize    = 16
	// A bucket's value starts with its root page, which is zero if the bucket's one page follows.
	bucketHeaderSize = 16

	branchPage   = 0x01
	leafPage     = 0x02
	freeListPage = 0x10
	bucketFlag   = 0x01

	// longFreeList, as a page's count, means that the real count is the first element.
	longFreeList = 0xffff
	noFreeList   = math.MaxUint64
	minPageSize  = 1 << 10
	maxPageSize  = 1 << 24
)

var native = binary.NativeEndian

// header is the content of each of a file's first two pages. Commits write them in turn.
type header struct {
	_        [pageHeaderSize]byte
	Magic    uint32
	_        uint32
	PageSize uint32
	_        uint32
	Root     uint64
	_        uint64
	FreeList uint64
	Pages    uint64
	Commit   uint64
	Checksum uint64
}

// pages reads a file page by page.
type pages struct {
	file   *os.File
	header header
	// claimed marks the pages that are known to be in use or free. No page can be both.
	claimed []bool
	buffer  []byte
}

// recordCheck reports whether a value in the named bucket can be read.
type recordCheck func(bucket string, value []byte) bool

// checkHeaders reads the first two pages. It alone is safe while another goroutine writes.
func checkHeaders(path string) error {
	return withPages(path, func(*pages) error { return nil })
}

// checkFreeList reads the few pages that bbolt needs to open a file.
func checkFreeList(path string) error { return withPages(path, (*pages).readFreeList) }

// checkPages reads every page that is in use.
func checkPages(path string, isReadable recordCheck) error {
	return withPages(path, func(p *pages) error {
		if err := p.readFreeList(); err != nil {
			return err
		}
		return p.walk(isReadable)
	})
}

func withPages(path string, check func(*pages) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	p := &pages{file: file}
	if err := p.readHeaders(); err != nil {
		return err
	}
	return check(p)
}

func (p *pages) damaged(format i18n.Text, args ...any) error {
	return &damageError{path: p.file.Name(), cause: format.With(args...)}
}

func (p *pages) badPage(id uint64) error { return p.damaged(textBadPage, id) }

func (p *pages) readHeaders() error {
	first, firstIsWhole := p.headerAt(0)
	if first.Magic != boltMagic || first.PageSize < minPageSize || first.PageSize > maxPageSize {
		return p.damaged(textNoFirstPage)
	}
	second, secondIsWhole := p.headerAt(int64(first.PageSize))
	// A power cut may tear one header, and then the other serves.
	p.header = first
	if secondIsWhole && (!firstIsWhole || second.Commit > first.Commit) {
		p.header = second
	}
	info, err := p.file.Stat()
	switch {
	case err != nil:
		return err
	case uint64(info.Size())/uint64(first.PageSize) < p.header.Pages:
		return p.damaged(textCutShort, info.Size(), p.header.Pages*uint64(first.PageSize))
	case second.Magic != boltMagic || !firstIsWhole && !secondIsWhole:
		return p.badPage(1)
	}
	p.claimed = make([]bool, p.header.Pages)
	return nil
}

// headerAt returns an empty header if it cannot read one.
func (p *pages) headerAt(offset int64) (h header, isWhole bool) {
	data := make([]byte, binary.Size(h))
	if _, err := p.file.ReadAt(data, offset); err != nil {
		return header{}, false
	}
	binary.Decode(data, native, &h) // This cannot fail, as the data has the header's size.
	sum := fnv.New64a()
	sum.Write(data[pageHeaderSize : len(data)-sum.Size()])
	return h, sum.Sum64() == h.Checksum
}

// claim reports whether a page exists, and nothing else has claimed it.
func (p *pages) claim(id uint64) bool {
	if id < 2 || id >= p.header.Pages || p.claimed[id] {
		return false
	}
	p.claimed[id] = true
	return true
}

// read returns a page with the pages that continue it. The bytes are good until the next read.
func (p *pages) read(id uint64) ([]byte, error) {
	if !p.claim(id) {
		return nil, p.badPage(id)
	}
	if err := p.fillBuffer(id, 1); err != nil {
		return nil, err
	}
	if native.Uint64(p.buffer) != id {
		return nil, p.badPage(id)
	}
	further := uint64(native.Uint32(p.buffer[12:]))
	for i := range further {
		if !p.claim(id + 1 + i) {
			return nil, p.badPage(id)
		}
	}
	if further == 0 {
		return p.buffer, nil
	}
	err := p.fillBuffer(id, 1+further)
	return p.buffer, err
}

func (p *pages) fillBuffer(first, count uint64) error {
	pageSize := uint64(p.header.PageSize)
	p.buffer = append(p.buffer[:0], make([]byte, count*pageSize)...)
	_, err := p.file.ReadAt(p.buffer, int64(first*pageSize))
	return err
}

func kindOf(page []byte) uint16  { return native.Uint16(page[8:]) }
func countOf(page []byte) uint64 { return uint64(native.Uint16(page[10:])) }

func (p *pages) readFreeList() error {
	id := p.header.FreeList
	if id == noFreeList {
		return nil
	}
	page, err := p.read(id)
	if err != nil {
		return err
	}
	count := countOf(page)
	ids := page[pageHeaderSize:]
	if count == longFreeList {
		count = native.Uint64(ids)
		ids = ids[8:]
	}
	if kindOf(page) != freeListPage || count > uint64(len(ids)/8) {
		return p.badPage(id)
	}
	for i := range count {
		if !p.claim(native.Uint64(ids[8*i:])) {
			return p.badPage(id)
		}
	}
	return nil
}

// treePage is a page of a bucket's tree.
type treePage struct {
	id     uint64
	bucket string
}

// treeWalk is the state of one walk over all buckets.
type treeWalk struct {
	isReadable recordCheck
	pending    []treePage
}

func (p *pages) walk(isReadable recordCheck) error {
	w := treeWalk{isReadable: isReadable, pending: []treePage{{id: p.header.Root}}}
	for len(w.pending) > 0 {
		next := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		page, err := p.read(next.id)
		if err != nil {
			return err
		}
		if !w.visit(page, next.bucket) {
			return p.badPage(next.id)
		}
	}
	return nil
}

// visit reports whether a page is sound, and queues the pages that it points to.
func (w *treeWalk) visit(page []byte, bucket string) bool {
	if len(page) < pageHeaderSize || uint64(len(page)) < pageHeaderSize+countOf(page)*elementSize {
		return false
	}
	isBranch := kindOf(page) == branchPage && countOf(page) > 0
	if !isBranch && kindOf(page) != leafPage {
		return false
	}
	var previousKey []byte
	for i := range countOf(page) {
		e, fits := readElement(page[pageHeaderSize+i*elementSize:], isBranch)
		if !fits || bytes.Compare(previousKey, e.key) >= 0 {
			return false
		}
		previousKey = e.key
		switch {
		case isBranch:
			w.pending = append(w.pending, treePage{id: e.child, bucket: bucket})
		case e.isBucket:
			if !w.visitBucket(string(e.key), e.value) {
				return false
			}
		case !w.isReadable(bucket, e.value):
			return false
		}
	}
	return true
}

func (w *treeWalk) visitBucket(name string, value []byte) bool {
	if len(value) < bucketHeaderSize {
		return false
	}
	root := native.Uint64(value)
	if root == 0 {
		return w.visit(value[bucketHeaderSize:], name)
	}
	w.pending = append(w.pending, treePage{id: root, bucket: name})
	return true
}

// element is an entry of a page. A branch's element has a child, and a leaf's has a value.
type element struct {
	key, value []byte
	child      uint64
	isBucket   bool
}

// readElement takes the rest of a page, from the element on.
func readElement(rest []byte, isBranch bool) (e element, fits bool) {
	field := func(i int) uint64 { return uint64(native.Uint32(rest[4*i:])) }
	var offset, keySize, valueSize uint64
	if isBranch {
		offset, keySize = field(0), field(1)
		e.child = native.Uint64(rest[8:])
	} else {
		offset, keySize, valueSize = field(1), field(2), field(3)
		e.isBucket = field(0)&bucketFlag != 0
	}
	if offset+keySize+valueSize > uint64(len(rest)) {
		return element{}, false
	}
	e.key = rest[offset:][:keySize]
	e.value = rest[offset+keySize:][:valueSize]
	return e, true
}
