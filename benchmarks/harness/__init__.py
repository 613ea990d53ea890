"""What every benchmark needs: data, cached evidence, timers, and the page of figures."""
