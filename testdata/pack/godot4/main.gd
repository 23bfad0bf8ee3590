extends Sprite2D

const OPEN = preload("res://art/door.png")
