"""Everyday topics and their members, plainest first: all that the last resort knows.

It is code, not data, so that it survives the loss of every data file.
"""

from __future__ import annotations

_TABLE = """
airport: plane pilot jet passport runway terminal gate luggage helicopter ticket
anatomy: heart spine skeleton brain muscle lung bone nerve organ chest rib cell
archery: arrow bow target quiver bolt
arithmetic: number figure fraction root table sum times calculator
army: soldier tank general war officer camp uniform march private fighter force
artist: paint canvas brush easel sketch gallery museum frame statue model draft
astronomy: telescope star planet comet moon galaxy jupiter saturn mars mercury space orbit
bakery: bread cake pie flour dough oven roll cookie muffin toast pretzel
baseball: bat pitcher pitch glove diamond base strike plate cap
bathroom: shower soap towel toilet sink bath mirror tap sponge razor
bedroom: bed pillow blanket dream sheet lamp alarm closet
beverage: coffee tea juice milk wine beer water lemonade punch soda port
bird: eagle owl penguin robin duck crow swan hawk parrot crane turkey chick feather nest kiwi
boxing: punch ring glove fighter round match belt hook
broadcast: radio television channel antenna satellite show microphone host
camping: tent fire lantern trail compass marshmallow log map
carpenter: hammer saw nail drill screw wood board plane ladder
casino: poker dice roulette card chip jackpot slot deck ace jack lasvegas
chemistry: lab acid atom formula compound scientist element gas solution microscope
chess: pawn bishop knight king queen rook check board
christmas: santa reindeer elf present stocking sleigh snowman angel candle
church: priest bishop altar cross bible temple bell angel mass choir
cinema: film movie hollywood screen actor popcorn camera theater director cast star
circus: clown tent juggler acrobat ring cannon elephant
city: london paris tokyo rome berlin newyork moscow beijing venice chicago sydney washington
clothing: shirt dress suit coat jacket pants sock hat scarf tie belt cap glove cloak hood
color: red blue green yellow orange purple pink rainbow violet
computer: keyboard mouse screen laptop server code program monitor chip file virus tablet web
continent: africa europe asia australia antarctica america
country: france china canada germany mexico india brazil england japan egypt italy spain greece
courtroom: judge lawyer jury trial witness case sentence court bench
crime: thief police prison detective robber smuggler murder gang pirate
dance: ballet tango disco salsa swing waltz ball step
dessert: cake icecream chocolate pie candy cookie pudding sugar honey
dinosaur: fossil mammoth bone lizard
door: key lock handle gate knob bell hinge
electricity: battery plug switch wire current charge power bulb socket circuit shock
espionage: spy agent secret code mole bond embassy ninja
explosion: bomb dynamite missile mine grenade fuse volcano boom
face: nose eye mouth ear chin lip tooth beard cheek mask tongue
fairytale: princess witch dragon giant castle dwarf unicorn troll prince leprechaun
farm: cow tractor barn pig sheep horse chicken goat field hay scarecrow calf
finance: bank money stock bond cash coin bill interest check capital pound millionaire
fish: shark salmon tuna bass trout fin scale net hook
flower: rose tulip daisy lily petal violet bloom garden
footwear: shoe boot sock heel sandal slipper sole foot lace
forest: tree wood bark log pine oak leaf maple branch trunk root jungle
fruit: apple banana lemon orange cherry peach grape berry melon kiwi pear pineapple date
furniture: chair table desk sofa bed bench cabinet shelf stool
garden: hose seed shovel fence grass plant spade weed yard
geometry: circle triangle square angle line point cone cube pyramid
golf: club hole tee course green driver iron
halloween: ghost pumpkin witch vampire zombie skeleton mask costume mummy
hand: finger thumb palm nail fist glove wrist arm
hospital: doctor nurse ambulance patient needle disease surgeon operation pill vet
insect: ant bee fly beetle butterfly mosquito cricket bug moth spider scorpion worm
jewelry: ring diamond necklace pearl gold ruby crystal silver chain
kitchen: oven pan fork knife spoon pot plate cook kettle fridge bowl
landscape: mountain valley hill cliff canyon desert cave island alps himalayas everest
library: book novel page shelf chapter dictionary poet story
liquid: water oil ink juice milk blood drop
magic: wizard spell wand witch potion trick genie charm rabbit
mail: letter stamp envelope post package box address
mammal: lion tiger bear dog cat elephant monkey wolf fox rabbit kangaroo horse camel buffalo bat
meal: pizza sandwich soup salad hotdog burger steak pasta rice cheese egg ham ketchup
medieval: knight castle sword armor shield tower dungeon dragon
metal: iron copper gold silver steel lead tin bronze mercury brass
music: piano guitar drum violin flute trumpet band concert opera note song horn organ jazz
mythology: centaur phoenix mermaid olympus atlantis titan unicorn giant lochness
ocean: whale wave shark octopus dolphin beach coral seal crab shell tide scubadiver
office: desk boss printer file stapler paper folder secretary
railway: train track station engine tunnel ticket platform conductor coach
reptile: snake lizard turtle crocodile python dinosaur
river: bridge stream bank dam amazon nile waterfall current
road: car truck bus taxi traffic street wheel tire van bicycle limousine
royalty: king queen crown princess prince throne palace ruler
sailing: ship boat anchor captain mast deck harbor port pirate lighthouse sub
school: teacher student class pupil exam pencil chalk ruler degree
futuristic: alien robot laser rocket astronaut ufo superhero
season: summer winter spring autumn fall
sewing: needle thread button pin cotton silk wool scissors string
sport: football tennis soccer hockey cricket stadium ball racket goal coach game
stone: rock marble granite brick pebble quarry
time: clock watch hour minute second calendar day night date
toy: doll puzzle kite balloon teddybear block puppet marble
vegetable: carrot potato onion tomato pepper corn bean cabbage olive mushroom
weapon: gun sword pistol knife cannon spear bomb missile dagger club whip
weather: rain storm cloud wind snow thunder fog lightning sun tornado umbrella
wedding: bride groom ring veil cake honeymoon
western: cowboy sheriff saloon saddle cactus ranch texas horseshoe
winter: snow ice snowman ski sled frost cold glacier igloo
"""

TOPICS: dict[str, tuple[str, ...]] = {
    topic: tuple(members.split())
    for topic, _, members in (line.partition(": ") for line in _TABLE.strip().splitlines())
}
