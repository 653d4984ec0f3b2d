description: dc_motor
