"""What Markdown, HTML, EPUB and Word share: finding pieces in a tree, and moving them."""
