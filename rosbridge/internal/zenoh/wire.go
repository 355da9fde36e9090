package zenoh

import (
	"errors"
	"fmt"
)

// A message starts with a byte that has its number in the low five bits, and three flags.
const (
	numberMask = 0x1f

	// Transport messages make up a batch.
	initMessage      = 0x01
	openMessage      = 0x02
	closeMessage     = 0x03
	keepAliveMessage = 0x04
	frameMessage     = 0x05
	fragmentMessage  = 0x06

	// Network messages make up a frame.
	interestMessage = 0x19
	finalMessage    = 0x1a // also the declaration that ends the answer to an interest
	responseMessage = 0x1b
	requestMessage  = 0x1c
	pushMessage     = 0x1d
	declareMessage  = 0x1e
	oamMessage      = 0x1f

	// Bodies of pushes, requests and responses.
	putBody    = 0x01
	deleteBody = 0x02
	queryBody  = 0x03
	replyBody  = 0x04
	errorBody  = 0x05
)

// The meaning of the two lower flags depends on the message.
const (
	flagAck, flagReliable, flagSuffix, flagStamp, flagInterest, flagConsolidation, flagSession = 0x20, 0x20, 0x20, 0x20, 0x20, 0x20, 0x20
	flagSizes, flagSeconds, flagMore, flagSenderScope, flagEncoding, flagParameters            = 0x40, 0x40, 0x40, 0x40, 0x40, 0x40
	// flagExtended says that an extension follows, also in an extension's own header.
	flagExtended = 0x80
)

// An extension's header has its number, whether it must be understood, and the form of its value.
const (
	extMandatory = 0x10
	extNumber    = 0x20
	extBytes     = 0x40
	extForm      = extNumber | extBytes

	extPriorities      = 0x01                            // of init
	extPatch           = 0x07 | extNumber                // of init
	extLane            = 0x01 | extNumber | extMandatory // of a frame or fragment
	extFirst, extDrop  = 0x02, 0x03                      // of a fragment
	extQoS             = 0x01 | extNumber                // of a network message
	extNode            = 0x03 | extNumber | extMandatory // likewise
	extTarget          = 0x04 | extNumber | extMandatory // of a request
	extComplete        = 0x01 | extNumber                // of a queryable
	extKey             = 0x0f | extBytes | extMandatory  // of an undeclaration
	extPutAttachment   = 0x03 | extBytes
	extQueryPayload    = 0x03 | extBytes
	extQueryAttachment = 0x05 | extBytes
)

// noDrop, beside a priority in extQoS, makes routers wait for a slow receiver.
const noDrop = 0x08

// The options of an interest.
const (
	interestMode, currentAndFuture = 0x60, 0x60 // in the header
	interestHasKey                 = 0x10
)

// appendNumber writes seven bits to a byte, low ones first, and eight in the ninth.
func appendNumber(b []byte, n uint64) []byte {
	for i := 0; n >= 0x80 && i < 8; i++ {
		b, n = append(b, byte(n)|0x80), n>>7
	}
	return append(b, byte(n))
}

func appendBytes[T string | []byte](b []byte, data T) []byte {
	return append(appendNumber(b, uint64(len(data))), data...)
}

// appendKey writes a key in full, for a message with flagSuffix.
func appendKey(b []byte, key string) []byte { return appendBytes(append(b, 0), key) }

func appendInterest(b []byte, id int, interest Declaration) []byte {
	b = appendNumber(append(b, interestMessage|currentAndFuture|flagExtended), uint64(id))
	b = appendKey(append(b, 1<<(interest.Kind/2)|interestHasKey|flagSuffix), interest.Key)
	return append(b, extQoS, byte(control|noDrop))
}

// appendPut writes all of a put but its payload's bytes. A stamp of 0 is left out.
func appendPut(b []byte, stamp uint64, source, attachment []byte, payloadSize int) []byte {
	if stamp == 0 {
		b = append(b, putBody|flagExtended)
	} else {
		b = appendBytes(appendNumber(append(b, putBody|flagStamp|flagExtended), stamp), source)
	}
	return appendNumber(appendBytes(append(b, extPutAttachment), attachment), uint64(payloadSize))
}

var errTruncated = errors.New("a message is cut short")

// reader takes values from the front of its data. After the first error it is empty, and gives zeros.
type reader struct {
	data []byte
	err  error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.data, r.err = nil, err
	}
}

func (r *reader) take(size uint64) (taken []byte) {
	if size > uint64(len(r.data)) {
		r.fail(errTruncated)
		return nil
	}
	taken, r.data = r.data[:size:size], r.data[size:]
	return taken
}

func (r *reader) byte() byte {
	if taken := r.take(1); taken != nil {
		return taken[0]
	}
	return 0
}

func (r *reader) number() (n uint64) {
	for shift := 0; shift < 56; shift += 7 {
		b := r.byte()
		n |= uint64(b&0x7f) << shift
		if b < 0x80 {
			return n
		}
	}
	return n | uint64(r.byte())<<56
}

func (r *reader) bytes() []byte { return r.take(r.number()) }

func (r *reader) skipEncoding() {
	const hasSchema = 1
	if r.number()&hasSchema != 0 {
		r.bytes()
	}
}

// extension is the value of one extension, in whichever form it has.
type extension struct {
	present bool
	number  uint64
	bytes   []byte
}

func (r *reader) value(header byte) extension {
	switch header & extForm {
	case extNumber:
		return extension{present: true, number: r.number()}
	case extBytes:
		return extension{present: true, bytes: r.bytes()}
	case extForm:
		r.fail(fmt.Errorf("the header %#02x names no form of value", header))
	}
	return extension{present: true}
}

// extensions reads those that follow a header, and returns the values of up to three known ones, in
// the order given. It skips the others, unless they are mandatory.
func (r *reader) extensions(header byte, known ...byte) (values [3]extension) {
next:
	for header&flagExtended != 0 {
		header = r.byte()
		value := r.value(header)
		for i, name := range known {
			if header&^flagExtended == name {
				values[i] = value
				continue next
			}
		}
		if header&extMandatory != 0 {
			r.fail(fmt.Errorf("the mandatory extension %#02x is not supported", header&^flagExtended))
		}
	}
	return values
}
