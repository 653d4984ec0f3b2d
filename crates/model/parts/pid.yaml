# Give it a `setpoint` and what is `measured`, and use `output` in a load, or as a motor's voltage.
description: A PID controller with a filtered derivative, whose integrator is clamped while the output is at a limit
parameters: {kp: 1, ki: 0, kd: 0, lag: 10 ms, high: 1e9, low: -high}
definitions:
  setpoint: 1
  measured: 0
  slope: (error - lagged) / lag
  demand: kp*error + integral + kd*slope
  push: ki*error
states:
  integral: {rate: push * (1 - step(demand - high)*step(push) - step(low - demand)*step(-push))}
  lagged: {rate: slope}
outputs:
  error: setpoint - measured
  output: min(max(demand, low), high)
