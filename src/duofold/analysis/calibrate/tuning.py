"""Every figure that calibration was tuned by, with its unit and its reason.

Pixels are those of the working size, and levels those of an 8-bit channel. A score is a length of edge, in pixels.
"""

WORKING_SIDE_PX = 960  # the longer side: a frame's 0.65 mm lip then spans two pixels in a usual shot
KEYFRAMES = 37  # kept in memory at least: five degrees of an opening apart, which tracking bridges
TIME_SHARE = 0.25  # of the clock that spreads them, beside the picture's change, so that a rest gets a few

# The model's edges
COARSE_SPACING_MM = 12.0  # between samples when many poses are tried
FINE_SPACING_MM = 5.0  # and when one is; a corner then has several
INNER_WEIGHT = (
    0.4  # in the search, of an edge within the silhouette, which glare, a dark app or the transition may hide
)
GRAZING = 0.4  # the cosine of view under which a face's borders close up on its rim, and lose weight
MODEL_ERROR_MM = 0.25  # of a published edge, for the bevels that nobody publishes
GUESSED_MM = 0.8  # of the spine and the rear cameras, whose places are ours
SHAPE_MM = 0.3  # the prior's standard deviation on each way in which the device's shape may differ
INDEPENDENT_MM = 20.0  # of edge that counts as one measurement, since neighbouring samples err together

# The footage's edges
LINE_REACH_PX = 9  # either way; enough to see the background, the frame, the glass and the display at once
PYRAMID_LEVELS = 4  # which stretches a line to 72 pixels either way
EDGE_ERROR_PX = 0.5  # of an edge's place, after compression
EDGE_CONTRAST = 4.0  # levels at which a step is as likely noise as an edge
RINGING = 0.06  # of a line's strongest step: compression leaves ripples as large beside it
INNER_CONTRAST = 0.25  # of a line's strongest step, which an edge within the silhouette must reach
SLOPE_MARGIN = 6.0  # times the slope round it, which a step must reach; a glow's or a shadow's reaches 3
BEHIND_AN_EDGE = 0.3  # the chance that the silhouette is not the outermost edge, as before a horizon
MISS_COST = 0.15  # of a matched edge's score, lost where the footage shows nothing; low, for dark on dark

# Finding the device
NOISE_MARGIN = 3.0  # times the median second difference, over which grain rarely rises
REFLECTION = 0.4  # of the strongest edges' contrast; floors reflect less
GAP = 0.02  # of the frame's longer side: the gap in an outline that is bridged
TEXT_ASPECT = 4.0  # width over height, from which a cluster of edges may be a line of text
HULL_ERROR_PX = 3.5  # of a hull that is found at half size
LEAST_IN_FRAME = 0.3  # of a hull's directions; agreement in fewer counts in proportion
BANK_STEP_DEG = 14.0  # between views and between folds, which Gauss-Newton on the hull closes
BANK_DISTANCES = (1.6, 4.0)  # in diagonals of the open device: a wide lens's perspective, and a long one's
BANK_MATCHES = 60  # views that are fitted to each hull
SEARCH_EVERY = 3  # keyframes; tracking carries a find to the others
IDENTIFYING_FRAMES = 3  # on which each listed phone is tried: enough to rank them, and each is a search
USUAL_FOCAL = 1.5  # times the square root of the frame's area: a 28° lens at 16:9
LENS_SPREAD = 0.6  # the standard deviation of its logarithm before the search, which takes in 9° to 80°
LENS_AGREEMENT = 0.1  # and within which estimates are of the same lens

# Tracking
WIDEST_PX, NARROWEST_PX, TRACKING_STEPS = 12.0, 1.3, 10  # a guess's error, a true edge's, and the steps between
POOL = 10  # distinct poses that are kept for each hull and each keyframe
BEAM = 3  # of them that go on to the next keyframe by their path's score, and as many by their own
SAME_POSE = 0.08  # radians, or device heights, within which two poses would end in one local minimum
USUAL_STEP, USUAL_SPEED = 0.3, 6.0  # the same, and that a second: a move that costs one frame's score
JUMP_COST = 8.0  # frames' scores for a jump of any size: a caption can outscore a small phone for fewer
UPRIGHT_BONUS = 0.03  # of the score, which settles which half is the leaf when nothing else shows it
GUESS_ERROR_DEG = 3.0  # of a pose between fit frames, which keeps a hidden half from wandering
CLEAR_GAIN = 0.1  # of the score, by which another pose must beat that one, or another phone the expected one

# Bundle adjustment
WIDEST_SLACK, ADJUSTING_STEPS = 4.0, 24  # times an edge's error at the first step, and the steps
STIFFNESS = 0.15  # of the smoothness prior; at 1 it flattens real motion, and at 0.05 hidden halves drift
STEADY = 0.05  # of a step limit, over the clip squared: less acceleration than this earns no more stiffness
STOP_REACH_DEG = 3.0  # from flat or closed, within which the fold is drawn there
STOP_PULL = 3.0  # squared standard errors that a frame gains by resting at a stop

# The verdict
SHORTEST_SPAN = 5  # frames
LEAST_SUPPORT = 0.03  # of a frame's edges, beyond chance; a blank or a lost frame has less than none
LEAST_AGREEMENT = 0.5  # of a keyframe's hull
LEAST_SOUND = 0.25  # of the keyframes must pass; a few frames of anything may look like some view of a phone
USUAL_SUPPORT = 0.16  # of the median keyframe of a shot; dark on dark has 0.2, and a stretched picture 0.15
USUAL_AGREEMENT = 0.7  # of its hull; a plainly wrong device has 0.65
DECISIVE_SUPPORT, DECISIVE_AGREEMENT = 0.33, 0.9  # with both, no other phone is tried; no wrong one has had both
MOST_LENS_ERROR = 0.05  # the standard error of the focal length's logarithm: 1.5° of a 30° lens
MOST_FOLD_ERROR_DEG = 3.0  # a standard error that earns a warning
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
