.PHONY: build test dist soccer3d mujoco test-soccer3d

BIN ?= bin

# The static programs, and on Linux the library that `rosbridge run --stack-clock sim` preloads.
build:
	CGO_ENABLED=0 go build -o $(BIN)/ ./simcore ./rosbridge
ifeq ($(shell go env GOOS),linux)
	@if command -v $(firstword $(CC)) >/dev/null; then CC='$(CC)' rosbridge/internal/stackclock/preload/build.sh $(BIN); \
	else echo "skipping the clock library, since there is no C compiler: install gcc" >&2; fi
endif

test:
	go test ./...

# The release archives and their checksums, in dist. VERSION and TARGETS change the defaults,
# as in: make dist VERSION=1.2.0-rc1 TARGETS="linux/amd64 darwin/arm64"
dist:
	go run ./internal/dist $(if $(VERSION),-version '$(VERSION)') $(if $(TARGETS),-targets '$(TARGETS)') $(DIST_FLAGS)

# simcore with MuJoCo, which it finds in the lib folder beside it.
soccer3d: mujoco
	CGO_ENABLED=1 go build -tags mujoco -o $(BIN)/simcore ./simcore
	$(GET_MUJOCO) bundle $(BIN)/lib

# The library, in .cache/mujoco, where `go build -tags mujoco` looks for it.
GET_MUJOCO = simcore/internal/contest/soccer3d/physics/mujoco.sh
mujoco:
	$(GET_MUJOCO) fetch

test-soccer3d: mujoco
	go test -tags mujoco $(TEST_FLAGS) ./simcore/internal/contest/soccer3d/... ./tests/soccer3d
