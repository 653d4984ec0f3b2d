description: tyre
