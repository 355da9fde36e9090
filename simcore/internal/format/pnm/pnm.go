// Package pnm reads PBM, PGM and PPM images, binary and plain, at any depth.
package pnm

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
)

type decoder struct {
	*bufio.Reader
	width, height, maxValue int
	plain, colour, bitmap   bool
}

// DecodeConfig returns the image's size without reading its pixels.
func DecodeConfig(r io.Reader) (image.Config, error) {
	d, err := readHeader(r)
	if err != nil {
		return image.Config{}, err
	}
	config := image.Config{ColorModel: color.Gray16Model, Width: d.width, Height: d.height}
	switch {
	case d.colour && d.bytesAreSamples():
		config.ColorModel = color.RGBAModel
	case d.colour:
		config.ColorModel = color.RGBA64Model
	case d.bitmap, d.bytesAreSamples():
		config.ColorModel = color.GrayModel
	}
	return config, nil
}

// bytesAreSamples reports whether this is the usual 8-bit binary form, which needs no scaling.
func (d *decoder) bytesAreSamples() bool { return !d.plain && d.maxValue == 0xff }

// Decode reads an image. It allocates as the header says, so call DecodeConfig first.
// An image that is cut off gives [io.ErrUnexpectedEOF].
func Decode(r io.Reader) (image.Image, error) {
	d, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	bounds := image.Rect(0, 0, d.width, d.height)
	switch {
	case d.bitmap:
		picture := image.NewGray(bounds)
		return picture, d.readBits(picture.Pix)
	case d.colour && d.bytesAreSamples():
		picture := image.NewRGBA(bounds)
		return picture, d.readColourBytes(picture.Pix)
	case d.colour:
		picture := image.NewRGBA64(bounds)
		return picture, d.readPixels(picture.Pix)
	case d.bytesAreSamples():
		picture := image.NewGray(bounds)
		return picture, d.readBytes(picture.Pix)
	}
	picture := image.NewGray16(bounds)
	return picture, d.readPixels(picture.Pix)
}

func readHeader(r io.Reader) (*decoder, error) {
	d := &decoder{Reader: bufio.NewReader(r)}
	var magic [2]byte
	if _, err := io.ReadFull(d, magic[:]); err != nil {
		return nil, io.ErrUnexpectedEOF
	}
	fields := []*int{&d.width, &d.height, &d.maxValue}
	switch kind := string(magic[:]); kind {
	case "P1", "P4":
		d.plain, d.bitmap, d.maxValue, fields = kind == "P1", true, 1, fields[:2]
	case "P2", "P3", "P5", "P6":
		d.plain, d.colour = kind <= "P3", kind == "P3" || kind == "P6"
	default:
		return nil, fmt.Errorf("%q is not the mark of a PBM, PGM or PPM image", kind)
	}
	for _, field := range fields {
		var err error
		*field, err = d.number()
		if err != nil {
			return nil, err
		}
	}
	if d.maxValue < 1 || d.maxValue > 0xffff {
		return nil, fmt.Errorf("its greatest value is %d, not from 1 to 65535", d.maxValue)
	}
	return d, nil
}

// nextByte reads a byte of text. A comment reads as the line end that closes it.
func (d *decoder) nextByte() (byte, error) {
	c, err := d.ReadByte()
	if c == '#' {
		for err == nil && c != '\n' && c != '\r' {
			c, err = d.ReadByte()
		}
	}
	return c, err
}

// number reads a decimal number and exactly one byte after it, since in a binary
// image the byte after that is a pixel, even if it looks like a space.
func (d *decoder) number() (int, error) {
	value, digits := 0, 0
	for {
		c, err := d.nextByte()
		switch {
		case c >= '0' && c <= '9' && value < 1e8:
			value, digits = 10*value+int(c-'0'), digits+1
		case c > ' ':
			return 0, fmt.Errorf("%q stands where a number of at most nine digits belongs", c)
		case digits > 0:
			return value, nil
		case err != nil:
			return 0, io.ErrUnexpectedEOF
		}
	}
}

func (d *decoder) sample() (int, error) {
	if d.plain {
		return d.number()
	}
	high, err := d.ReadByte()
	value := int(high)
	if d.maxValue > 0xff && err == nil {
		var low byte
		low, err = d.ReadByte()
		value = value<<8 | int(low)
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return value, err
}

func (d *decoder) readBytes(into []byte) error {
	_, err := io.ReadFull(d, into)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// readBits reads a bitmap, in which a set bit is black. Each row of the binary form starts a new byte.
func (d *decoder) readBits(pixels []byte) (err error) {
	var c byte
	for i := range pixels {
		x := i % d.width
		if d.plain {
			c, err = d.plainBit()
		} else if x%8 == 0 {
			c, err = d.ReadByte()
		}
		if errors.Is(err, io.EOF) {
			return io.ErrUnexpectedEOF
		} else if err != nil {
			return err
		}
		if c&0x80 == 0 {
			pixels[i] = 0xff
		}
		c <<= 1
	}
	return nil
}

// plainBit returns the next digit of a plain bitmap as a byte's top bit. Digits need no space between them.
func (d *decoder) plainBit() (byte, error) {
	for {
		switch c, err := d.nextByte(); {
		case err != nil:
			return 0, err
		case c == '0' || c == '1':
			return c << 7, nil
		case c > ' ':
			return 0, fmt.Errorf("%q stands where a 0 or a 1 belongs", c)
		}
	}
}

// readColourBytes reads three bytes a pixel, and spreads them to four from the back.
func (d *decoder) readColourBytes(pixels []byte) error {
	count := len(pixels) / 4
	if err := d.readBytes(pixels[:3*count]); err != nil {
		return err
	}
	for i := count - 1; i >= 0; i-- {
		*(*[4]byte)(pixels[4*i:]) = [4]byte{pixels[3*i], pixels[3*i+1], pixels[3*i+2], 0xff}
	}
	return nil
}

// readPixels fills 16-bit big-endian samples, of which every fourth is alpha in a colour image.
func (d *decoder) readPixels(pixels []byte) error {
	scaled := make([]uint16, d.maxValue+1)
	for value := range scaled {
		scaled[value] = uint16((value*0xffff + d.maxValue/2) / d.maxValue)
	}
	for i := 0; i < len(pixels); i += 2 {
		value := d.maxValue
		if !d.colour || i%8 != 6 {
			var err error
			value, err = d.sample()
			if err != nil {
				return err
			}
		}
		if value > d.maxValue {
			return fmt.Errorf("a pixel is %d, above the greatest value of %d", value, d.maxValue)
		}
		pixels[i], pixels[i+1] = byte(scaled[value]>>8), byte(scaled[value])
	}
	return nil
}
