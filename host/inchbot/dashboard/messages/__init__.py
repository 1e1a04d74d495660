"""What passes over the WebSocket: orders from the page, and posts to it."""
