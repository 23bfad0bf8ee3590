extends Node2D

# Spare is not used, and neither is preload("res://absent.tres").
const PRICES = preload("../data/prices.tres")

func _ready():
	print("coin %d, price %d, slots %d, score %d" % [$Coin.position.x, PRICES.max_value, Storage.new().slots, Score.points])
	get_tree().quit()
