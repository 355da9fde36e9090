# A datum that is not at the origin.
version: 1
datum: {latitude: 48.5, longitude: 9, x: 10, y: -20}
