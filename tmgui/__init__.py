"""A lifelog analyser: GPS traces and phone sensor recordings in, a travel diary out."""
