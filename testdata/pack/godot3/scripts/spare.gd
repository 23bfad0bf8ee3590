class_name Spare
