"""Turns a folder of safetensors into one GGUF file: a module for each architecture."""
