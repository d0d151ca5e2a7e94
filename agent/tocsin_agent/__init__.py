"""Shows a Tocsin server's toasts on this computer, and confirms that they were shown."""
