description: beam
