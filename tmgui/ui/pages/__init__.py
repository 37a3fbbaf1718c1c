"""What fills the window: the welcome, the diary, the summary or the sources."""
