"""Settings, and the files that they name: in a folder, a git commit or a bundle."""
