// Package v5pb holds the protobuf messages of V5RPC, generated from v5rpc.proto.
package v5pb

//go:generate buf generate --template ../../../../../../proto/buf.gen.yaml
