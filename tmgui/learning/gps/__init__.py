"""The GPS model: a segmenter finds legs, DeepViT looks at each, and their evidence is pooled."""
