"""Every figure that calibration was tuned by, with its unit and its reason.

Pixels are those of the working size, and levels those of an 8-bit channel. A score is a length of edge, in pixels.
"""

WORKING_SIDE_PX = 960  # the longer side: a frame's 0.65 mm lip then spans two pixels in a usual shot
KEYFRAMES = 37  # kept in memory at least: five degrees of an opening apart, which tracking bridges
TIME_SHARE = 0.25  # of the clock that spreads them, beside the picture's change, so that a rest gets a few

# The model's edges
COARSE_SPACING_MM = 15.0  # between samples when many poses are tried
FINE_SPACING_MM = 6.0  # and when one is; a corner then has several
INNER_WEIGHT = 0.5  # of an edge within the silhouette, which glare, a dark app or the transition may hide
GRAZING = 0.4  # the cosine of view under which a face's borders close up on its rim, and lose weight
RESOLVED_PX = 1.5  # between two edges, under which they are one in the footage
MODEL_ERROR_MM = 0.25  # of a published edge, for the bevels that nobody publishes
GUESSED_MM = 0.8  # of the spine and the rear cameras, whose places are ours
SHAPE_MM = 0.3  # the prior's standard deviation on each way in which the device's shape may differ
INDEPENDENT_MM = 20.0  # of edge that counts as one measurement, since neighbouring samples err together

# The footage's edges
LINE_REACH_PX = 8  # either way; enough to see the background, the frame, the glass and the display at once
EDGE_ERROR_PX = 0.5  # of an edge's place, after compression
EDGE_CONTRAST = 3.2  # levels at which a step is as likely noise as an edge
SHADOW_LIFT = 30.0  # levels that are added to all but the darkest; black glass stands 3 to 8 above a black set
RINGING = 0.08  # of a line's strongest step: compression leaves ripples as large beside it
INNER_CONTRAST = 0.25  # of a line's strongest step, which an edge within the silhouette must reach
SLOPE_MARGIN = 6.0  # times the slope round it, which a step must reach; a glow's or a shadow's reaches 3
UNUSUAL_EDGE = 0.5  # the chance of a silhouette that is not the outermost edge, or of glass brighter than its frame
MISS_COST = 0.2  # of a matched edge's score, lost where the footage shows nothing; low, for dark on dark

# Finding the device
NOISE_MARGIN = 3.0  # times the median, which grain, clutter and the change from frame to frame rarely exceed
REFLECTION = 0.4  # of the strongest edges' contrast; floors reflect less
GAP = 0.02  # of the frame's longer side: the gap in an outline that is bridged
TEXT_ASPECT = 4.0  # width over height, from which a cluster of edges may be a line of text
FULL_COVERAGE = 0.6  # of a frame's edges lie on the device, beside a caption, a horizon or a reflection
BANK_STEP_DEG = 14.0  # between views and between folds, which Gauss-Newton on the hull closes
BANK_DISTANCES = (1.6, 4.0)  # in diagonals of the open device: a wide lens's perspective, and a long one's
BANK_MATCHES = 40  # views that are fitted to each hull
SEARCH_EVERY = 5  # keyframes; tracking carries a find to the others
IDENTIFYING_FRAMES = 3  # on which each listed phone is tried: enough to rank them, and each is a search
USUAL_FOCAL = 1.5  # times the square root of the frame's area: a 28° lens at 16:9
LENS_SPREAD = 0.6  # the standard deviation of its logarithm before the search, which takes in 9° to 80°
LENS_AGREEMENT = 0.15  # and after it; at half that, a poor first estimate never recovers

# Tracking
WIDEST_PX, NEAR_PX = 12.0, 3.3  # the error of a rough guess, and that of a good one or of a hull
SLACK = 1.8  # multiplies an edge's error while the lens and the device's shape are unknown, and later divides it
POOL = 14  # distinct poses that are kept for each keyframe
BEAM = 3  # of them that go on to the next keyframe by their path's score, and as many by their own
SAME_POSE = 0.05  # radians, or device heights, within which two poses would end in one local minimum
POSE_ERROR = 0.007  # the same: the least error of a pose, and of its prediction
USUAL_SPEED = 3.0  # the same, a second
PROCESS_NOISE = 0.15  # the Kalman filter's: the fraction of a step between keyframes by which the next may differ
DEVIATION_COST = 0.05  # of a frame's score, for each standard deviation from the prediction
JUMP_COST = 3.0  # frames' scores for a jump of any size: a false pose can outscore the true one for fewer
GOOD_SUPPORT = 0.3  # of a pose's edges, beyond chance, with which no other is sought; a clean shot has 0.3 to 0.6
RESTARTS = 4  # at most; they end when one gains little, unless the path still fits badly
SCATTER = 12.0  # standard errors by which a restart moves a pose: out of its local minimum, but not off the device
UPRIGHT_BONUS = 0.03  # of the score, which settles which half is the leaf when nothing else shows it
GUESS_ERROR_DEG = 3.0  # of a pose between keyframes, which keeps a hidden half from wandering
CLEAR_GAIN = 0.1  # of the score, by which one pose, path or phone is clearly better than another

# Bundle adjustment
ADJUSTING_STEPS = 16  # each of which finds the edges anew
STIFFNESS = 0.2  # of the smoothness prior; at 0.5 it flattens the ends of a move, and at 0.05 hidden halves drift
EASING = 2.0  # the least acceleration and jerk to expect, over the speed, in a clip of length 1: a smoothstep's
STEADY = 0.05  # of a step limit: less of either than this earns no more stiffness
STOP_REACH_DEG = 3.0  # from flat or closed, within which the fold is drawn there
STOP_PULL = 1.0  # squared standard errors that a frame gains by resting at a stop

# The verdict
SHORTEST_SPAN = 5  # frames
LEAST_ACCEPTED = 0.25  # of the keyframes, and of the tracked frames; a few of anything may look like a phone
USUAL_SUPPORT = 0.12  # of the edges of a run's median keyframe, beyond chance; dark on dark has 0.15
DECISIVE_SUPPORT = 0.4  # with which no other phone is tried
MOST_LENS_ERROR = 0.05  # the standard error of the focal length's logarithm: 1.5° of a 30° lens
MOST_ERROR_DEG = 2.0  # a standard error that puts a frame in doubt; a hidden half can be five of them out
GOOD_IOU = 0.9  # under which a frame earns a warning, and the mean a refusal; edge-on, a pixel costs 0.04

# The scene
KEY_ERROR_MM, KEY_ERROR_DEG = 0.1, 0.1  # by which its keys may miss the fit: under a third of a pixel
LEVEL_DEG = 4.0  # of roll, within which the device is taken to stand on the floor
GRADIENT_LEVELS = 4  # from the background's top to its bottom; less is compression
SHADOW_LEVELS = 3  # by which the floor just below the device is darker than the background
PALE_LEVEL = 100  # of a frame, over which it is taken for the white finish
TINT_LEVELS = 50  # between its channels, over which it is given its own colour
BEZEL_MM = 4.0  # from the silhouette to the displays, with a margin
OUTLIER_LEVELS = 4.0  # on a display: a larger error counts by its size rather than its square
MOST_SCREEN_MAE = 20.0  # levels; the right picture leaves under 15
