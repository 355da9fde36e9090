package resource

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// The limits on one model from Fuel, packed or not.
const (
	maxFuelBytes = 2 << 30
	maxFuelFiles = 20_000
)

// Fetch downloads a model into Paddock's cache, and returns its folder. A download that fails leaves nothing there.
func Fetch(ctx context.Context, m *FuelModel) (string, error) {
	cache, err := ownCache()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(cache, 0o777); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(cache, ".download-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	archive, unpacked := filepath.Join(draft, "model.zip"), filepath.Join(draft, "model")
	version, err := download(ctx, m, archive)
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, m.Host, strings.ToLower(m.Owner), "models", strings.ToLower(m.Name), version)
	if isFolder(folder) {
		return folder, nil
	}
	if err := unzip(archive, unpacked); err != nil {
		return "", fmt.Errorf("unpacking it: %w", err)
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o777); err != nil {
		return "", err
	}
	return folder, os.Rename(unpacked, folder)
}

// download saves the model's archive, and returns its version.
func download(ctx context.Context, m *FuelModel, path string) (string, error) {
	name := url.PathEscape(m.Name)
	address := fmt.Sprintf("%s/%s/models/%s/%s/%s.zip", m.Server, url.PathEscape(m.Owner), name, m.Version, name)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s answers %d %s", address, response.StatusCode, http.StatusText(response.StatusCode))
	}
	file, err := os.Create(path)
	if err != nil {
		return "", err
	}
	size, err := io.Copy(file, io.LimitReader(response.Body, maxFuelBytes+1))
	if size > maxFuelBytes {
		err = fmt.Errorf("it is past the limit of %d bytes", int64(maxFuelBytes))
	}
	return servedVersion(m, response), errors.Join(err, file.Close())
}

// servedVersion finds the number that tip stands for, which the server gives before any redirection to its storage.
func servedVersion(m *FuelModel, response *http.Response) string {
	if m.Version != "tip" {
		return m.Version
	}
	for ; response != nil; response = response.Request.Response {
		if version, err := strconv.Atoi(response.Header.Get("X-Ign-Resource-Version")); err == nil && version > 0 {
			return strconv.Itoa(version)
		}
	}
	return "1"
}

func unzip(archive, folder string) error {
	reader, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer reader.Close()
	var total uint64
	for _, file := range reader.File {
		total += min(file.UncompressedSize64, maxFuelBytes+1)
		if !file.Mode().IsDir() && !file.Mode().IsRegular() {
			return fmt.Errorf("%.100q is a link or a device", file.Name)
		}
	}
	if total > maxFuelBytes || len(reader.File) > maxFuelFiles {
		return fmt.Errorf("it is past the limit of %d bytes, or of %d files", int64(maxFuelBytes), maxFuelFiles)
	}
	return os.CopyFS(folder, reader) // The reader keeps every name within the folder.
}
