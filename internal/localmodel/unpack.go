package localmodel

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// unpack writes a .tar.gz or .zip file's contents into a new folder. The archive
// has passed its hash, so its size needs no limit.
func unpack(archive, dir string) error {
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o755)); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if strings.HasSuffix(archive, ".zip") {
		return unpackZip(archive, root)
	}
	return unpackTarball(archive, root)
}

func unpackTarball(archive string, root *os.Root) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	plain, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	entries := tar.NewReader(plain)
	for {
		entry, err := entries.Next()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		switch entry.Typeflag {
		case tar.TypeReg:
			err = writeFile(root, entry.Name, entry.FileInfo().Mode(), entries)
		case tar.TypeSymlink:
			err = writeLink(root, entry.Name, entry.Linkname)
		}
		if err != nil {
			return err
		}
	}
}

func unpackZip(archive string, root *os.Root) error {
	entries, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer entries.Close()
	for _, entry := range entries.File {
		if !entry.Mode().IsRegular() {
			continue
		}
		content, err := entry.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(writeFile(root, entry.Name, entry.Mode(), content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func writeFile(root *os.Root, name string, mode fs.FileMode, content io.Reader) error {
	if err := makeParent(root, name); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm()&0o755|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

func writeLink(root *os.Root, name, target string) error {
	if !filepath.IsLocal(target) {
		return fmt.Errorf("the link %q leads out of the archive's folder", name)
	}
	if err := makeParent(root, name); err != nil {
		return err
	}
	return root.Symlink(target, name)
}

func makeParent(root *os.Root, name string) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("the path %q leads out of the archive's folder", name)
	}
	return root.MkdirAll(filepath.Dir(name), 0o755)
}
