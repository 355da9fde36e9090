package occupancy

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"io"

	"golang.org/x/image/bmp"
)

// GraphicsMagick, which saves Nav2's maps, packs a BMP with a palette into runs (RLE8).
// Package bmp lacks that, so it reads the header and the palette, and the runs are read here.

// Offsets in a BMP file.
const (
	bmpCompressionAt = 30
	bmpHeaderSize    = 34
)

func isRunLengthBMP(head []byte) bool {
	return len(head) == bmpHeaderSize && binary.LittleEndian.Uint32(head[bmpCompressionAt:]) == 1
}

// runLengthConfig reads up to the first run.
func runLengthConfig(r io.Reader) (image.Config, error) {
	head := make([]byte, bmpHeaderSize)
	if _, err := io.ReadFull(r, head); err != nil {
		return image.Config{}, err
	}
	head[bmpCompressionAt] = 0
	return bmp.DecodeConfig(io.MultiReader(bytes.NewReader(head), r))
}

func decodeRunLength(r io.Reader) (image.Image, error) {
	config, err := runLengthConfig(r)
	if err != nil {
		return nil, err
	}
	palette, paletted := config.ColorModel.(color.Palette)
	if !paletted {
		return nil, bmp.ErrUnsupported
	}
	for len(palette) < 256 {
		palette = append(palette, color.Black)
	}
	picture := image.NewPaletted(image.Rect(0, 0, config.Width, config.Height), palette)
	// A code that starts with zero is one of these, or else counts the literal pixels that follow.
	const endOfRow, endOfImage, jump = 0, 1, 2
	in := bufio.NewReader(r)
	var code [2]byte
	var literal [256]byte
	for x, y := 0, config.Height-1; y >= 0 && err == nil; {
		_, err = io.ReadFull(in, code[:])
		if err != nil {
			break
		}
		row := picture.Pix[y*picture.Stride:][min(x, config.Width):config.Width]
		switch count, value := int(code[0]), code[1]; {
		case count > 0:
			for i := range min(count, len(row)) {
				row[i] = value
			}
			x += count
		case value == endOfRow:
			x, y = 0, y-1
		case value == endOfImage:
			return picture, nil
		case value == jump:
			_, err = io.ReadFull(in, code[:])
			x, y = x+int(code[0]), y-int(code[1])
		default:
			_, err = io.ReadFull(in, literal[:int(value)+int(value%2)])
			copy(row, literal[:value])
			x += int(value)
		}
	}
	return picture, err
}
