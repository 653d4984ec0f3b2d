# The textbook's cart with a hanging pendulum, whose mass matrix is [[M + m, m·l·cos θ], [m·l·cos θ, m·l²]].
description: 100% of $5 *is* <b>text</b>
parameters: {cart_mass: 3, m: 2, l: 0.5, g: 10, e: 1}
coordinates: {x_cart: 0, theta: 0}
gravity: [0, -g]
frames: {cart: {translate: [x_cart, 0]}, arm: {parent: cart, rotate: theta}}
bodies: {cart: {mass: cart_mass}, arm: {mass: m, center: [0, -l]}}
loads: {push: {coordinate: x_cart, force: e}}

#$ derive --to latex --fragment
#? "\\dot" in stdout and not any(word in stdout for word in ["documentclass", "newcommand", "begin{document}"])
#? "m g l" in stdout and "x_{\\mathrm{cart}}" in stdout and "m_{\\mathrm{cart}}" in stdout and "100\\% of \\$5" in stdout
#$ derive --to latex --form matrix
#? "\\begin{pmatrix}" in stdout and "documentclass" in stdout
#$ derive --to markdown --form steps
#? "$$\n\\begin{aligned}" in stdout and "100% of \\$5 \\*is\\* \\<b\\>" in stdout
#$ derive --form linear --set theta=pi --set l=2
#? "K_theta_theta = -m*g*l\n" in stdout and "\nl = 2\n" in stdout and "f_x_cart = e_\n" in stdout
#$ derive --to rust --form steps
#? status == 2 and "--form" in stderr
#$ derive --to markdown --fragment
#? status == 2 and "--to latex" in stderr
